"""How sure a score is: bootstrap intervals and paired permutation tests, on summed counts."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from hitmark.model.problems import Progress, no_progress

DRAWS = 10_000
SEED = 1
ALPHA = 0.05
EXACT_UP_TO = 20  # differing units
ALL_RESAMPLES_UP_TO = 6  # units; 6**6 is 46,656
_CELLS = 1_000_000  # weights held at a time, so memory stays flat and Cancel is heard

Units = NDArray[np.float64]  # a row for each document or line: TP, FP, FN
Interval = tuple[float, float]


class Intervals(Struct, frozen=True):
    """95% percentile intervals; None where no resample defines the measure."""

    precision: Interval | None
    recall: Interval | None
    f: Interval | None


class PairedTest(Struct, frozen=True):
    p: float
    differing: int  # units on which the two systems' counts differ

    @property
    def exact(self) -> bool:
        return self.differing <= EXACT_UP_TO


def intervals(
    units: Units, beta: float = 1.0, draws: int = DRAWS, seed: int = SEED, progress: Progress = no_progress
) -> Intervals:
    sums = _resampled(units, draws, seed, progress)
    tp, fp, fn = sums.T
    return Intervals(_middle(_divide(tp, tp + fp)), _middle(_divide(tp, tp + fn)), _middle(_f(sums, beta)))


def difference_interval(
    a: Units, b: Units, beta: float = 1.0, draws: int = DRAWS, seed: int = SEED, progress: Progress = no_progress
) -> Interval | None:
    """Of a's F less b's, with both resampled on the same units."""
    sums = _resampled(np.hstack([a, b]), draws, seed, progress)
    return _middle(_f(sums[:, :3], beta) - _f(sums[:, 3:], beta))


def paired_test(
    a: Units, b: Units, beta: float = 1.0, draws: int = DRAWS, seed: int = SEED, progress: Progress = no_progress
) -> PairedTest:
    """Two-sided: how often swapping the systems' output, unit by unit, leaves a gap in F as wide as the real one."""
    swaps = (b - a)[(a != b).any(axis=1)]
    total_a, total_b = a.sum(axis=0), b.sum(axis=0)

    def gap(moved: Units) -> Units:
        return np.abs(np.nan_to_num(_f(total_a + moved, beta)) - np.nan_to_num(_f(total_b - moved, beta)))

    moved = np.zeros((1, 3))
    observed = gap(moved)[0] - 1e-12  # ties count
    if len(swaps) <= EXACT_UP_TO:
        for swap in swaps:
            moved = np.vstack([moved, moved + swap])
        return PairedTest(float(np.mean(gap(moved) >= observed)), len(swaps))
    swaps = swaps[np.lexsort(swaps.T)]  # so that the order of documents changes nothing
    random, as_wide = np.random.default_rng(seed), 0
    for size in _batches(draws, len(swaps), progress):
        swapped = random.integers(0, 2, (size, len(swaps)), dtype=bool)
        as_wide += int(np.sum(gap(swapped.astype(np.float64) @ swaps) >= observed))
    return PairedTest((as_wide + 1) / (draws + 1), len(swaps))


def holm(p_values: Sequence[float]) -> list[float]:
    order = sorted(range(len(p_values)), key=p_values.__getitem__)
    stepped = accumulate((min(1.0, (len(order) - rank) * p_values[i]) for rank, i in enumerate(order)), max)
    return [adjusted for _, adjusted in sorted(zip(order, stepped, strict=True))]


def _resampled(units: Units, draws: int, seed: int, progress: Progress) -> Units:
    """The column sums of each resample. Rows are sorted first, so the order of documents changes nothing."""
    n = len(units)
    if n == 0:
        return units
    if n <= ALL_RESAMPLES_UP_TO:
        every: Units = units[np.indices((n,) * n).reshape(n, -1)].sum(axis=0)
        return every
    rows = units[np.lexsort(units.T[::-1])]  # np.unique would keep other threads waiting
    firsts = np.flatnonzero([True, *(rows[1:] != rows[:-1]).any(axis=1)])
    kinds, repeats = rows[firsts], np.diff(firsts, append=n)
    random = np.random.default_rng(seed)
    if len(kinds) * 8 < n:  # most units share their counts with others: draw how many of each kind
        sizes = _batches(draws, len(kinds), progress)
        return np.vstack([random.multinomial(n, repeats / n, size).astype(np.float64) @ kinds for size in sizes])
    sums = []
    for size in _batches(draws, n, progress):
        weights = [np.bincount(picks, minlength=n) for picks in random.integers(0, n, (size, n))]
        sums.append(np.array(weights, dtype=np.float64) @ rows)
    return np.vstack(sums)


def _batches(draws: int, width: int, progress: Progress) -> Iterator[int]:
    step = max(1, _CELLS // width)
    for done in range(0, draws, step):
        progress(done, draws)
        yield min(step, draws - done)


def _divide(top: Units, bottom: Units) -> Units:
    ratios: Units = np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)
    return ratios


def _f(sums: Units, beta: float) -> Units:
    tp, fp, fn = sums.T
    squared = beta * beta
    return _divide((1 + squared) * tp, (1 + squared) * tp + squared * fn + fp)


def _middle(values: Units) -> Interval | None:
    defined = values[~np.isnan(values)]
    if not len(defined):
        return None
    low, high = np.quantile(defined, [ALPHA / 2, 1 - ALPHA / 2], method="inverted_cdf")
    return float(low), float(high)
