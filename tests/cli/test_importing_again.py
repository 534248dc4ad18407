from pathlib import Path

import pytest

from hitmark.io.store.project import Project
from tests.commands import run_checked, run_json

COLUMNS = "Paris B-LOC\n\nRome {}\n"


@pytest.mark.parametrize("first", [("s.conll", "--role=system"), ("g.conll", "--split=sentences")])
def test_gold_that_is_imported_again_is_not_counted_twice(capsys, tmp_path, monkeypatch, first):
    monkeypatch.chdir(tmp_path)
    Path("g.conll").write_text(COLUMNS.format("B-LOC"))
    Path("s.conll").write_text(COLUMNS.format("O"))
    for arguments in (first, ["g.conll"], ["g.conll"], ["g.conll", "--split=sentences"], ["s.conll", "--role=system"]):
        run_checked(capsys, "import", "p.hitmark", *arguments)
    (system,) = run_json(capsys, "score", "p.hitmark")["systems"]
    assert (system["tp"], system["fp"], system["fn"]) == (1, 0, 1)


def test_labels_that_brat_declares_reach_the_project(capsys, tmp_path):
    (folder := tmp_path / "brat").mkdir()
    (folder / "annotation.conf").write_text("[entities]\nShip\nPlace\n")
    (folder / "a.txt").write_text("Rome")
    (folder / "a.ann").write_text("T1\tPlace 0 4\tRome\n")
    run_checked(capsys, "import", tmp_path / "p.hitmark", folder)
    with Project(tmp_path / "p.hitmark") as project:
        assert [label.name for label in project.label_set().labels] == ["Place", "Ship"]
