"""Results go to standard output; problems and progress to standard error."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import msgspec

from hitmark.model.problems import HitmarkError, Problem, Progress, no_progress

# A label or a file's name must not be able to send escape codes to the terminal.
_VISIBLE = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "�")


def plain(text: object) -> str:
    return str(text).translate(_VISIBLE)


@contextmanager
def _printing() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        raise  # the reader has had enough, and Typer ends quietly
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
        cause = f"It cannot be written: {error.strerror or error}."
        raise HitmarkError(cause, "Check the free space where it goes.", "standard output") from None


def say(text: object = "") -> None:
    with _printing():
        print(plain(text))


def tell(text: object) -> None:
    print(plain(text), file=sys.stderr)


def warn(problems: Iterable[Problem | str]) -> None:
    for problem in problems:
        tell(f"warning: {problem if isinstance(problem, str) else problem.with_flags()}")


def print_bytes(data: bytes) -> None:
    with _printing():
        sys.stdout.buffer.write(data)


def print_json(value: object) -> None:
    print_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> None:
    """The first columns are text and align left; the rest are figures. No cell is cut or wrapped."""
    from rich.cells import cell_len

    cells = [[plain(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        padding = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        say(
            "  ".join(
                c + p if i < text_columns else p + c for i, (c, p) in enumerate(zip(row, padding, strict=True))
            ).rstrip()
        )


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """Drawn only on a terminal."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(plain(title)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)
