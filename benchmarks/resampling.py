"""Times 10,000 resamples of 10,000 documents. Exits 1 if any job takes 4 seconds or more."""

import sys
import time

import numpy as np

from hitmark.model.scoring.statistics import DRAWS, difference_interval, intervals, paired_test

DOCUMENTS = 10_000
LIMIT = 4.0


def main() -> int:
    random = np.random.default_rng(0)
    # News-sized documents often share their counts, which is quicker; very long ones hardly ever do.
    corpora = {"short documents": (6, 3, 2), "long documents": (600, 300, 200)}
    slowest = 0.0
    for corpus, means in corpora.items():
        a, b = random.poisson(means, (2, DOCUMENTS, 3)).astype(np.float64)
        for job, units in ((intervals, [a]), (difference_interval, [a, b]), (paired_test, [a, b])):
            started = time.perf_counter()
            job(*units)
            seconds = time.perf_counter() - started
            slowest = max(slowest, seconds)
            print(f"{DRAWS:,} draws, {DOCUMENTS:,} {corpus:<16} {job.__name__:<20} {seconds:5.2f} s")
    return int(slowest >= LIMIT)


if __name__ == "__main__":
    sys.exit(main())
