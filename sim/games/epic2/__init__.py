"""Space Marine (second edition) with Space Marine Battles (1993)."""
