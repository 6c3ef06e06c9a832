"""The table in the browser. The page draws and reports gestures, and all the rules are here."""
