"""Whole battles: what they cost, and how well the commanders play them."""
