"""Keeping a project safe from POSIX locks, which any close of the same file drops."""

import os
import struct
import sys
from contextlib import ExitStack, suppress
from pathlib import Path


def pinned(path: Path) -> ExitStack:
    """Hold SQLite's two "in use" locks in a form that outlives the closing of other descriptors.

    Its own are lost when anything in this program, such as a file dialog, so much as reads the file; the next
    command to close the project would then delete the log from under us. Close this before the project.
    """
    held = ExitStack()
    if sys.platform == "linux":
        import fcntl

        real = path.resolve()
        for name, start, length in ((real, 0x40000002, 510), (f"{real}-shm", 128, 1)):
            with suppress(OSError):
                descriptor = os.open(name, os.O_RDONLY)
                held.callback(os.close, descriptor)
                fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", fcntl.F_RDLCK, 0, start, length, 0))
    return held
