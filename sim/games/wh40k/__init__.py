"""Warhammer 40,000, tenth edition."""
