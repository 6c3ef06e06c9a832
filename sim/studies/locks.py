"""A lock between processes. The system frees it when its holder dies, so it is never stale."""

import errno
import sys
from typing import BinaryIO


def try_lock(file: BinaryIO) -> bool:
    """Lock an open file until it is closed. False if another holds it."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Some network disks have no locks at all, which is no reason to refuse to work.
        return error.errno not in (errno.EAGAIN, errno.EACCES)
    return True
