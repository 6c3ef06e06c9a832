"""A study's pictures, in the style of the battle maps."""
