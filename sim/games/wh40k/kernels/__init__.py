"""Numba kernels for this game's measurement, sight and movement.

Sight:    walls, exposure, sight
Movement: bodies, bases, walking, company, detours, settling
"""
