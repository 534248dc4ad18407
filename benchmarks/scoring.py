"""`hitmark score` from files to result, beside its peers."""

import json
import sys

from benchmarks.peers import PEERS
from benchmarks.tools import CORPORA, HITMARK, SCRATCH, process, report


def repeated(times):
    for name in ("emerging.test.annotated", "uh_ritual"):
        text = (CORPORA / "wnut17" / name).read_text(encoding="utf-8").strip() + "\n\n"
        with (SCRATCH / name).open("w", encoding="utf-8") as file:
            file.writelines([text] * times)
        yield str(SCRATCH / name)


def measure():
    if not CORPORA.is_dir():
        yield "Scoring WNUT-17", "skipped: set HITMARK_CORPORA"
        return
    paths = list(repeated(43))
    ours, memory, output = process([*HITMARK, "score", *paths, "--json"])
    yield "WNUT-17 × 43, hitmark score", f"{ours:.2f} s, {memory:.0f} MB, F {json.loads(output)['systems'][0]['f']:.4f}"
    for peer in PEERS:
        seconds, memory, output = process([sys.executable, "-m", "benchmarks.peers", peer, *paths], runs=3)
        yield (
            f"WNUT-17 × 43, {peer}",
            f"{seconds:.2f} s, {memory:.0f} MB, F {float(output):.4f}; {seconds / ours:.1f}× ours",
        )
    seconds, memory, _ = process([*HITMARK, "score", *repeated(430), "--json"], runs=1)
    yield "WNUT-17 × 430, hitmark score", f"{seconds:.2f} s, {memory:.0f} MB; {seconds / ours:.1f}× the time of × 43"


if __name__ == "__main__":
    report(measure())
