"""Titans and Gargants."""
