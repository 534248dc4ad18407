"""Writing files so that a failure leaves what was there."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from hitmark.model.problems import HitmarkError


def write_atomic(path: Path, data: bytes) -> None:
    """Afterwards the file holds either all of `data` or what it held before."""
    with _explained(path):
        if path.exists() and not path.is_file() and not path.is_dir():
            path.write_bytes(data)  # a pipe or a device cannot be replaced
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = _draft_in(target.parent)
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """No file appears in the folder until all have been written. Other files in it stay."""
    with _explained(folder):
        existing = folder.is_dir()
        if existing and (blocked := next((name for name in files if (folder / name).is_dir()), None)):
            raise HitmarkError("A folder is in the way of this file.", "Choose another place.", str(folder / blocked))
        draft = _draft_in(folder if existing else folder.parent)
        draft.mkdir(parents=True)
        try:
            for name, data in files.items():
                (draft / name).parent.mkdir(exist_ok=True)
                (draft / name).write_bytes(data)
            if existing:
                for name in files:
                    (folder / name).parent.mkdir(exist_ok=True)
                    (draft / name).replace(folder / name)
            else:
                draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _draft_in(folder: Path) -> Path:
    return folder / f".hitmark-{secrets.token_hex(6)}.part"


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"It cannot be written: {error.strerror or error}."
        raise HitmarkError(cause, "Check the folder, its permissions and the free space.", str(path)) from None
