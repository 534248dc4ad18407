"""Small outside programs for tests of the command protocol."""

import sys
import textwrap

PRELUDE = """\
import json, os, subprocess, sys, time
def documents():
    return map(json.loads, sys.stdin)
def answer(document, *spans):
    print(json.dumps({"id": document["id"], "spans": spans}))
"""


def program(folder, body, name="tagger"):
    """The command line that runs `body`."""
    path = folder / f"{name}.py"
    path.write_text(PRELUDE + textwrap.dedent(body), encoding="utf-8")
    return f'"{sys.executable}" -S "{path}"'
