"""A token-a-line file as arrays of field positions, so that Python touches only the tags that matter."""

from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hitmark.model import tags
from hitmark.model.problems import Progress, no_progress

Numbers = NDArray[np.int32]
Mask = NDArray[np.bool_]

_TAB, NEWLINE, _RETURN, SPACE = 9, 10, 13, 32
_BLOCK = 1 << 18  # bytes
_BATCH = 1 << 15  # fields
_OUTSIDE = np.isin(np.arange(256), [ord(tag) for tag in tags.OUTSIDE if tag])


def where(mask: Mask) -> Numbers:
    return np.flatnonzero(mask).astype(np.int32)


def stretches(data: NDArray[np.uint8], starts: Numbers, ends: Numbers, separators: NDArray[np.uint8]) -> bytes:
    """The stretches end to end, each followed by its separator."""
    pieces = []
    for low in range(0, len(starts), _BATCH):
        first, lengths = starts[low : low + _BATCH], ends[low : low + _BATCH] - starts[low : low + _BATCH] + 1
        reach = np.cumsum(lengths, dtype=np.int32)
        piece = data.take(np.repeat(first - reach + lengths, lengths) + np.arange(reach[-1], dtype=np.int32))
        piece[reach - 1] = separators[low : low + _BATCH]
        pieces.append(piece.tobytes())
    return b"".join(pieces)


def _scan(block: NDArray[np.uint8], offset: int, fields: int, lines: int) -> tuple[NDArray[Any], ...]:
    """The fields and rows between a block's first and last line ends, given how many came before it."""
    newline = block == NEWLINE
    solid = ~(newline | (block == SPACE) | (block == _TAB) | (block == _RETURN))
    edges = where(solid[1:] != solid[:-1]) + 1
    starts, breaks = edges[::2], where(newline)
    before = np.searchsorted(starts, breaks).astype(np.int32)  # fields before each line
    filled = np.flatnonzero(before[1:] > before[:-1])
    first = before[filled]
    opening = starts[first]
    rows = (filled.astype(np.int32) + lines + 1, first + fields, before[filled + 1] - first)
    return (starts + offset, edges[1::2] + offset, *rows, opening > breaks[filled] + 1, block[opening])


def _words_joined(block: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """On a line with tabs, spaces between two words are part of the field: a copy in which they are letters."""
    spaces = block == SPACE
    edges = np.flatnonzero(spaces[1:] != spaces[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]
    breaks, tabs = np.flatnonzero(block == NEWLINE), np.flatnonzero(block == _TAB)
    line = np.searchsorted(breaks, starts)
    inner = np.searchsorted(tabs, breaks[line]) > np.searchsorted(tabs, breaks[line - 1])
    inner &= (block[starts - 1] > SPACE) & (block[ends] > SPACE)
    steps = np.zeros(len(block), np.int8)
    steps[starts[inner]], steps[ends[inner]] = 1, -1
    return np.where(np.cumsum(steps, dtype=np.int8), np.uint8(ord("x")), block)


class Table:
    """The file's non-blank lines, called rows. Tabs separate fields, or spaces where a line has no tab."""

    def __init__(self, utf8: bytes, progress: Progress = no_progress) -> None:
        if b"\n" not in utf8[:-1]:
            utf8 = utf8.replace(b"\r", b"\n")
        self.data = data = b"\n" + utf8 + b"\n"
        self.bytes = np.frombuffer(data, np.uint8)
        blocks = []
        start = fields = lines = 0
        while start < len(data) - 1:  # in blocks, so that the work stays in the processor's cache
            progress(start, len(data))
            end = data.find(b"\n", min(start + _BLOCK, len(data) - 1))
            block = self.bytes[start : end + 1]
            mixed = data.find(b"\t", start, end) >= 0 and data.find(b" ", start, end) >= 0
            blocks.append(_scan(_words_joined(block) if mixed else block, start, fields, lines))
            start, fields, lines = end, fields + len(blocks[-1][0]), lines + data.count(b"\n", start, end)
        parts = [np.concatenate(part) for part in zip(*blocks, strict=True)]
        self.starts: Numbers = parts[0]
        self.ends: Numbers = parts[1]
        self.line: Numbers = parts[2]
        self.first: Numbers = parts[3]  # each row's first field
        self.width: Numbers = parts[4]
        self.indented: Mask = parts[5]
        self._initials = parts[6]

    def values(self, fields: Numbers) -> list[str]:
        separators = np.full(len(fields), NEWLINE, np.uint8)
        return stretches(self.bytes, self.starts[fields], self.ends[fields], separators).decode().split("\n")[:-1]

    def head(self, rows: int) -> list[list[str]]:
        """The cells of the first rows."""
        widths = self.width[:rows].tolist()
        values = iter(self.values(np.arange(sum(widths), dtype=np.int32)))
        return [list(islice(values, width)) for width in widths]

    def cells(self, row: int) -> list[str]:
        return self.values(self.first[row] + np.arange(self.width[row], dtype=np.int32))

    def whole(self, row: int) -> str:
        return self.data[self.starts[self.first[row]] : self.ends[self.first[row] + self.width[row] - 1]].decode()

    def opens_with(self, prefix: bytes) -> Mask:
        mask: Mask = self._initials == prefix[0]
        if len(prefix) > 1:
            mask[mask] = [self.data.startswith(prefix, start) for start in self.starts[self.first[mask]].tolist()]
        return mask

    def outside(self, fields: Numbers) -> Mask:
        starts = self.starts.take(fields)
        mask: Mask = (self.ends.take(fields) - starts == 1) & _OUTSIDE.take(self.bytes.take(starts))
        return mask

    def place(self, row: int) -> str:
        return f"line {self.line[row]}"
