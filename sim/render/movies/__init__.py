"""A film as an animation: painted frame by frame, and written as a GIF or an MP4."""
