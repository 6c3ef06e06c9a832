"""Assault scenarios: fortifications, mines and hidden set-up."""
