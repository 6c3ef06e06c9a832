"""Many battles, and their statistics. They are counted from events, so they serve every game."""
