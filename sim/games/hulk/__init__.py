"""Space Hulk: Terminators and Genestealers, on a board of squares."""
