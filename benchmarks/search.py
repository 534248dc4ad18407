"""Searches 10 million characters. Exits 1 if first results take a second, or a runaway expression is not stopped."""

import random
import sys
import tempfile
import time
from pathlib import Path

from hitmark.io.inputs import new_project
from hitmark.io.store.project import Project

from hitmark.model.corpus import Corpus, Document, Role
from hitmark.model.problems import HitmarkError
from hitmark.model.review.search import Query, search

CHARACTERS = 10_000_000
LIMIT = 1.0
SENTENCE = "the talks opened in Washington and moved to New York while delegates read a final draft"
QUERIES = {
    "common word": Query("washington", whole_word=True),
    "only at the very end": Query("Timbuktu", whole_word=True),
    "regular expression": Query(r"\p{Lu}\w+ \p{Lu}\w+", match_case=True, is_regex=True),
}
RUNAWAY = Query(r"(\w|\w\w| )+\d", is_regex=True)


def corpus(documents: int) -> Corpus:
    text = " ".join(random.Random(0).choices(SENTENCE.split(), k=CHARACTERS // 4))[: CHARACTERS - 9] + " Timbuktu"
    size = CHARACTERS // documents
    return Corpus(
        "texts", tuple(Document(f"d{n}", text[n * size : (n + 1) * size]) for n in range(documents)), Role.GOLD
    )


def main() -> int:
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for documents in (1, 10_000):
            path = Path(folder, f"{documents}.hitmark")
            new_project(path, [corpus(documents)])
            print(f"{CHARACTERS:,} characters in {documents:,} documents")
            for name, query in QUERIES.items():
                started = time.perf_counter()
                with Project(path) as project:
                    lines = search(project, query)
                    next(lines)
                    first = time.perf_counter() - started
                    count = 1 + sum(1 for _ in lines)
                print(
                    f"  {name:<22} first line {first:5.2f} s, all {count:,} in {time.perf_counter() - started:5.2f} s"
                )
                failed |= first >= LIMIT
            started = time.perf_counter()
            with Project(path) as project:
                try:
                    list(search(project, RUNAWAY))
                    failed = True
                except HitmarkError as error:
                    print(f"  runaway stopped after {time.perf_counter() - started:.1f} s: {error}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
