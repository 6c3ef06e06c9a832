"""A record as plain data that is ready to draw, for animations and for the browser."""

from sim.render.films.film import Film

__all__ = ["Film"]
