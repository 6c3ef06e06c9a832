"""Numba kernels for this game's measurement, sight and movement."""
