import shutil
from pathlib import Path

import pytest

from hitmark.io.store.project import Project
from hitmark.io.store.schema import FORMAT_VERSION
from hitmark.model.scoring.counts import Counts, counts
from tests.io.test_store import assert_counts_are_fresh


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_project_of_every_format_version_opens_whole(version, tmp_path):
    fixture = Path(__file__).parents[1] / "fixtures" / f"format-{version}.hitmark"
    with Project(Path(shutil.copy(fixture, tmp_path))) as project:
        (document,) = project.corpus().documents
        place, government, split = document.spans
        assert [span.text(document.text) for span in document.spans] == ["Washington", "Washington", "North Bend"]
        assert (place.attributes, place.note, len(document.carried)) == ((("id", "42"),), "the city", 1)
        assert (government.reason, government.saw_system, split.label) == ("government or people", True, "GPE")
        assert [span.confidence for span in project.spans("d1", "tagger")] == [0.9, 0.6]
        assert project.spans("d1", "second") == [place]
        settings = project.settings()
        assert (settings.rules.rename, settings.match, settings.beta) == ({"GPE": "PPL"}, "type", 2)
        assert counts(project.total("tagger")) == Counts(1, 1, 1)
        assert_counts_are_fresh(project)
        project.redo()
        assert counts(project.total("tagger")) == Counts(1, 1, 0)
        while project.undo():
            assert_counts_are_fresh(project)
        assert project.document_ids() == []
