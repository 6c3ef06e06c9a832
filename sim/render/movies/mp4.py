"""Writing an MP4, with ffmpeg."""

import contextlib
import subprocess
import tempfile
from pathlib import Path

from sim.render.films.format import Whole
from sim.render.movies.projector import Projector, times_in

_FRAMES_A_SECOND, _SECONDS_AT_THE_END = 20, 2
_PEN = 1.8
_ENCODING = (
    *("-c:v", "libx264", "-preset", "veryfast", "-crf", "24", "-sws_flags", "area"),
    # One thread keeps up with the painting. Players guess the colours wrongly unless told.
    *("-threads", "1", "-colorspace", "smpte170m"),
    # What phones and forums can play, and begin to play before it has all arrived.
    *("-pix_fmt", "yuv420p", "-movflags", "+faststart", "-f", "mp4"),
)


def write_mp4(film: Whole, path: Path, speed: float, ffmpeg: str, *, ids: bool) -> None:
    """Raises `OSError`, with ffmpeg's last words, if it fails."""
    projector = Projector(film, _PEN, ids=ids)
    times = times_in(film, 1000 / _FRAMES_A_SECOND * speed)
    times += times[-1:] * (_FRAMES_A_SECOND * _SECONDS_AT_THE_END)
    width, height = projector.size
    command = [ffmpeg, "-y", "-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgb24"]
    command += ["-s", f"{width}x{height}", "-r", str(_FRAMES_A_SECOND), "-i", "pipe:"]
    command += [*_ENCODING, f"file:{path}"]
    with tempfile.TemporaryFile() as log:
        encoder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
        # If ffmpeg stops reading, its log says why.
        with contextlib.suppress(BrokenPipeError), encoder:
            assert encoder.stdin is not None
            for time in times:
                encoder.stdin.write(projector.frame(time).tobytes())
        if status := encoder.wait():
            log.seek(0)
            said = log.read().decode(errors="replace").strip().splitlines()
            raise OSError(status, f"ffmpeg failed: {said[-1] if said else f'status {status}'}")
