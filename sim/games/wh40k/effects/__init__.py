"""Stratagems, detachment rules, enhancements and abilities: data over ten primitives."""
