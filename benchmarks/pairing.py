"""Pairing one crowded document."""

from nervaluate import Evaluator

import hitmark
from benchmarks.tools import made_up, report, timed
from hitmark.model.scoring.pairing import pair
from hitmark.model.spans import Span


def measure():
    nested = [Span(i, 4000 - i, "AB"[i % 2]) for i in range(1000)]
    shifted = [Span(i, 3001 + 2 * i, "ABC"[i % 3]) for i in range(1000)]
    yield (
        "1,000 mutually overlapping spans a side, with SciPy's import",
        f"{timed(lambda: pair(nested, shifted)):.2f} s",
    )

    gold, system = made_up(1, 2000)
    ours = sorted(timed(lambda: hitmark.score(gold, system)) for _ in range(5))[2]
    sides = [
        [[{"label": span.label, "start": span.start, "end": span.end - 1} for span in corpus.documents[0].spans]]
        for corpus in (gold, system)
    ]
    theirs = timed(lambda: Evaluator(*sides, tags=["PER", "ORG", "LOC"], loader="dict").evaluate())
    yield (
        "One document, 2,000 spans a side",
        f"{1000 * ours:.0f} ms; nervaluate {theirs:.1f} s, {theirs / ours:.0f}× ours",
    )


if __name__ == "__main__":
    report(measure())
