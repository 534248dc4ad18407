import json
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

from hitmark.cli.app import main
from hitmark.model.rules import Rules

ROOT = Path(__file__).parents[1]
GEO_DROP = ("Literal_Expression", "Non_Lit_Expression", "Non_Toponym")
GEO_NOT_RELEVANT = ("Metonymic", "Non_Literal_Modifier", "Embedded_Non_Lit", "Demonym", "Homonym", "Language")
GEO_RULES = Rules(GEO_DROP, GEO_NOT_RELEVANT, ignore_labels=True)
GEO_FLAGS = ("--ignore-labels", "--drop", ",".join(GEO_DROP), "--not-relevant", ",".join(GEO_NOT_RELEVANT))
Printed = namedtuple("Printed", "out err")


def run(capsys, *arguments):
    """Exit code, standard output and standard error."""
    try:
        main([str(argument) for argument in arguments])
    except SystemExit as ended:
        return ended.code, *capsys.readouterr()
    raise AssertionError("a command always exits")


def run_checked(capsys, *arguments, status=0):
    """What it printed, once it has exited as expected."""
    code, out, err = run(capsys, *arguments)
    assert code == status, err
    return Printed(out, err)


def run_json(capsys, *arguments):
    return json.loads(run_checked(capsys, *arguments, "--json").out)


def run_apart(*arguments, **options):
    """In a process of its own."""
    command = [sys.executable, "-m", "hitmark", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False, **options)
