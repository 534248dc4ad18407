"""A token-a-line file as arrays of field positions, so that Python touches only the tags that matter."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from hitmark.io.formats.base import Source
from hitmark.model import tags
from hitmark.model.corpus import Corpus, Document, Role
from hitmark.model.spans import Span

Numbers = NDArray[np.int32]
Mask = NDArray[np.bool_]

_TAB, _NEWLINE, _SPACE = 9, 10, 32
_OUTSIDE = np.isin(np.arange(256), [ord(tag) for tag in tags.OUTSIDE if tag])
_NEW_DOCUMENT = re.compile(r"#\s*(?:newdoc\b(?:\s+id)?|(?:\w+:)?doc(?:ument)?_id(?=\s*=))\s*=?\s*(.*)")
_FACT = re.compile(r"#\s*\w+:(\w+)\s*=\s*(.+)")


def where(mask: Mask) -> Numbers:
    return np.flatnonzero(mask).astype(np.int32)


class Table:
    """The file's non-blank lines, called rows. Tabs separate fields, or spaces where a line has no tab."""

    def __init__(self, text: str) -> None:
        data = text.encode(errors="replace")
        if b"\r" in data:
            data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self.data = b"\n" + data + b"\n"
        self.bytes = np.frombuffer(self.data, np.uint8)
        solid = (self.bytes != _NEWLINE) & (self.bytes != _SPACE) & (self.bytes != _TAB)
        edges = where(solid[1:] != solid[:-1]) + 1
        del solid
        self.starts, self.ends = edges[::2], edges[1::2]
        breaks = where(self.bytes == _NEWLINE)
        if b"\t" in data and b" " in data:
            self._join_words(breaks)
        before = np.searchsorted(self.starts, breaks).astype(np.int32)  # fields before each line
        filled = where(before[1:] > before[:-1])
        self.line = filled + 1
        self.first = before[filled]
        self.width = before[filled + 1] - self.first
        self.indented: Mask = self.starts[self.first] > breaks[filled] + 1

    def _join_words(self, breaks: Numbers) -> None:
        """On a line with tabs, a space between two words is part of the field."""
        gaps = where(self.bytes[self.ends[:-1]] == _SPACE)
        tabs = where(self.bytes == _TAB)
        line = np.searchsorted(breaks, self.ends[gaps])
        tabbed = np.searchsorted(tabs, breaks[line]) > np.searchsorted(tabs, breaks[line - 1])
        bare = np.searchsorted(tabs, self.starts[gaps + 1]) == np.searchsorted(tabs, self.ends[gaps])
        gaps = gaps[tabbed & bare & (self.starts[gaps + 1] < breaks[line])]
        self.starts, self.ends = np.delete(self.starts, gaps + 1), np.delete(self.ends, gaps)

    def values(self, fields: Numbers) -> list[str]:
        data = self.data
        return [
            data[a:b].decode() for a, b in zip(self.starts[fields].tolist(), self.ends[fields].tolist(), strict=True)
        ]

    def cells(self, row: int) -> list[str]:
        return self.values(self.first[row] + np.arange(self.width[row], dtype=np.int32))

    def whole(self, row: int) -> str:
        return self.data[self.starts[self.first[row]] : self.ends[self.first[row] + self.width[row] - 1]].decode()

    def opens_with(self, prefix: bytes) -> Mask:
        starts = self.starts[self.first]
        mask: Mask = self.bytes[starts] == prefix[0]
        if len(prefix) > 1:
            mask[mask] = [self.data.startswith(prefix, start) for start in starts[mask].tolist()]
        return mask

    def outside(self, fields: Numbers) -> Mask:
        starts = self.starts[fields]
        mask: Mask = (self.ends[fields] - starts == 1) & _OUTSIDE[self.bytes[starts]]
        return mask

    def place(self, row: int) -> str:
        return f"line {self.line[row]}"


class Tokens:
    """The rows that are tokens, laid out as documents of text: joined by spaces, a sentence a line."""

    def __init__(self, source: Source, table: Table, rows: Numbers, fields: Numbers, blank: Mask, breaks: Mask) -> None:
        """`fields` holds each token, unless it is `blank`. `breaks` marks those that end a sentence in any case."""
        self._source, self._table, self.rows = source, table, rows
        self._openings = self._document_openings()
        last = np.ones(len(rows), np.bool_)
        last[:-1] = np.diff(table.line[rows] - rows) > 0  # a blank line lies between
        last |= breaks
        last[[first - 1 for first in self._openings]] = True
        self._sentence = np.cumsum(last, dtype=np.int32) - last
        self._sentence_lines = table.line[rows[where(np.roll(last, 1))]]

        starts, ends = table.starts[fields], table.ends[fields]
        starts = np.where(blank, ends, starts)
        steps = np.zeros(len(table.bytes) + 1, np.int8)
        steps[starts] = 1
        steps[ends + 1] -= 1  # each token takes the byte after it, to hold its separator
        joined = table.bytes[np.cumsum(steps[:-1], dtype=np.int8).view(np.bool_)]
        del steps
        separators = np.cumsum(ends - starts + 1, dtype=np.int32) - 1
        joined[separators] = np.where(last, np.uint8(_NEWLINE), np.uint8(_SPACE))
        self._text = joined.tobytes().decode()
        self._ends = separators - np.searchsorted(where(joined & 0xC0 == 0x80), separators).astype(np.int32)
        self._starts = np.concatenate((np.zeros(1, np.int32), self._ends + 1))

    def _document_openings(self) -> dict[int, tuple[str, dict[str, str]]]:
        """By its first token, each document's id (if the file gives one) and facts."""
        table = self._table
        others = table.opens_with(b"#") | table.opens_with(b"-DOCSTART-")
        others[self.rows] = False
        openings: dict[int, tuple[str, dict[str, str]]] = {0: ("", {})}
        for row, token in zip(where(others).tolist(), np.searchsorted(self.rows, where(others)).tolist(), strict=True):
            line = table.whole(row)
            name, facts = openings.get(token, ("", {}))
            if found := _NEW_DOCUMENT.fullmatch(line):
                openings[token] = (found[1], facts)
            elif line.startswith(("-DOCSTART-", "#begin document")):
                openings[token] = (name, facts)
            elif token in openings and (found := _FACT.fullmatch(line)):
                facts[found[1]] = found[2]
        openings.pop(len(self.rows), None)
        return openings

    def chunks(self, at: Numbers, values: Sequence[str], column: str = "") -> list[tags.Chunk]:
        """Decodes one column, given the tokens that are not outside. A token may have several tags."""
        # Counting each sentence break as a token makes it a gap, which ends a span.
        tagged = zip((at + self._sentence[at]).tolist(), values, strict=True)
        strands = _strands(tagged) if (np.diff(at) == 0).any() else [tagged]
        decoded = [tags.decode_sparse(strand, self._source.options.stray_tags) for strand in strands]
        token = dict(zip((at + self._sentence[at]).tolist(), at.tolist(), strict=True))
        if strays := [stray for each in decoded for stray in each.strays]:
            place = ", ".join(filter(None, (column, f"first at {self._table.place(int(self.rows[token[min(strays)]]))}")))
            self._source.report(*tags.stray_message(len(strays), self._source.options.stray_tags), place)
        return [(token[a], token[b - 1] + 1, label) for each in decoded for a, b, label in each.chunks]

    def layer(
        self,
        name: str,
        chunks: list[tags.Chunk],
        role: Role | None = None,
        details: dict[tags.Chunk, Span] | None = None,
    ) -> Corpus:
        """`details` gives some chunks more than a label."""
        chunks = sorted(chunks)
        firsts = np.array([chunk[0] for chunk in chunks], np.int32)
        lasts = np.array([chunk[1] - 1 for chunk in chunks], np.int32)
        bounds = np.array([*self._openings, len(self.rows)], np.int32)
        origin = self._starts[bounds[np.searchsorted(bounds, firsts, "right") - 1]]
        starts, ends = (self._starts[firsts] - origin).tolist(), (self._ends[lasts] - origin).tolist()
        spans = list(map(Span, starts, ends, [chunk[2] for chunk in chunks]))
        if details:
            spans = [
                details[chunk].but(start=span.start, end=span.end) if chunk in details else span
                for chunk, span in zip(chunks, spans, strict=True)
            ]
        shares = pairwise(np.searchsorted(firsts, bounds).tolist())
        stem, documents, lines = self._source.path.stem, [], {}
        for number, ((first, last), (low, high)) in enumerate(zip(pairwise(bounds.tolist()), shares, strict=True), 1):
            given, facts = self._openings[first]
            identifier = given or (stem if len(self._openings) == 1 else f"{stem}-{number}")
            text = self._text[self._starts[first] : self._ends[last - 1]]
            own = tuple([span for span in spans[low:high] if span.end > span.start])
            documents.append(Document(identifier, text, own, facts, tokenised=True))
            sentences = slice(self._sentence[first], self._sentence[last - 1] + 1)
            lines[identifier] = tuple(self._sentence_lines[sentences].tolist())
        named = all(given for given, _ in self._openings.values())
        return Corpus(name, tuple(documents), role, named=named, lines=lines)


def _strands(tagged: Iterable[tuple[int, str]]) -> list[Iterable[tuple[int, str]]]:
    """Stacked tags as flat sequences: one for each label, and more where a label nests in itself."""
    strands: dict[tuple[str, int], list[tuple[int, str]]] = defaultdict(list)
    for at, tag in sorted(tagged, key=lambda pair: (pair[0], tags.parse(pair[1])[0] in ("B", "S"))):
        label, depth = tags.parse(tag)[1], 0
        while (strand := strands[label, depth]) and strand[-1][0] == at:
            depth += 1
        strand.append((at, tag))
    return list(strands.values())
