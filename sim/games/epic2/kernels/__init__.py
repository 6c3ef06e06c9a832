"""Numba kernels for this game's sight, moves and templates."""
