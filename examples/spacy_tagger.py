"""Any spaCy pipeline as a Hitmark command: python spacy_tagger.py en_core_web_sm"""

import json
import sys

import spacy

nlp = spacy.load(sys.argv[1] if len(sys.argv) > 1 else "en_core_web_sm")

for line in sys.stdin:
    document = json.loads(line)
    spans = [{"start": e.start_char, "end": e.end_char, "label": e.label_} for e in nlp(document["text"]).ents]
    print(json.dumps({"id": document["id"], "spans": spans}), flush=True)
