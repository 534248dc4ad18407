"""A tagger with no list of names: a run of capitalised words is a hit, and the words around it give the label.

It speaks Hitmark's command protocol. Its one optional argument is the label for places (PPL by default).
"""

import json
import re
import sys

PLACE = sys.argv[1] if len(sys.argv) > 1 else "PPL"
WORD = r"[A-ZÀ-ÖØ-Þ][^\W\d_]+(?:-[^\W\d_]+)*"
RUN = re.compile(rf"(?<!\w){WORD}(?: (?:(?:de|van|von|of) )?{WORD})*")
LEADING = re.compile(r"(?:(?:The|A|An|In|At|On|From|To|By|For|But|And|When|After|If|Mr|Mrs|Ms|Dr|Mayor|Judge)\b ?)+")
NO_NAME = re.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|January|February|March|April|May|June|July|August"
    r"|(?:Septem|Octo|Novem|Decem)ber|He|She|It|We|They|You|This|That|There|His|Her|Their|Our|My"
)
ORGANISATION = re.compile(
    r"\b(?:Bank|University|Council|Commission|Company|Institute|Museum|Agency|Union|United|Nations|Cross|Ltd|Inc)\b"
)
TITLE = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|Mayor|Judge|said|told)\.? $")
PREPOSITION = re.compile(r"\b(?:in|to|from|near|at|through|outside|reached|left) $", re.IGNORECASE)
SPEAKS = re.compile(r" (?:said|says|told|was urged|warned|denied|refused|beat|won|lost)\b")
SENTENCE_START = re.compile(r"(?:^|[.!?\n])[\s\"“]*$")


def guess(name: str, before: str, after: str) -> tuple[str, float] | None:
    """A label and how far its cue can be trusted."""
    if ORGANISATION.search(name):
        return "ORG", 0.9
    if TITLE.search(before):
        return "PER", 0.9
    if name.isupper():
        return "ORG", 0.7
    if PREPOSITION.search(before):
        return PLACE, 0.85
    if " " in name:
        return "PER", 0.7 if SPEAKS.match(after) else 0.45
    # A lone name that speaks or wins is seldom a place, and any word may open a sentence.
    if SPEAKS.match(after) or SENTENCE_START.search(before):
        return None
    return PLACE, 0.4


def tag(text: str) -> list[dict[str, object]]:
    spans: list[dict[str, object]] = []
    for run in RUN.finditer(text):
        leading = LEADING.match(run[0])
        start, end = run.start() + (leading.end() if leading else 0), run.end()
        if start == end or NO_NAME.fullmatch(text[start:end]):
            continue
        if found := guess(text[start:end], text[max(0, start - 20) : start], text[end : end + 20]):
            spans.append(
                {"start": start, "end": end, "label": found[0], "text": text[start:end], "confidence": found[1]}
            )
    return spans


for line in sys.stdin.buffer:
    document = json.loads(line)
    print(json.dumps({"id": document["id"], "spans": tag(document["text"])}), flush=True)
