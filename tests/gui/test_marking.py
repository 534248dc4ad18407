from PySide6.QtCore import Qt

from hitmark.model.corpus import Corpus, Document, Role
from hitmark.model.spans import Relevance, Span


def test_marking_the_government_moves_the_score_at_once(user):
    user.open()
    assert user.counts() == (6, 6, 4, 2)
    user.click_words("Washington", 1)
    user.press("R")
    assert user.counts() == (7, 5, 4, 2)
    user.press("X")
    assert user.counts() == (6, 6, 4, 2)
    assert user.annotate.score.document.figures["P"].change < 0
    user.press("Ctrl+Z")
    assert user.counts() == (7, 5, 4, 2)
    user.press("Ctrl+Shift+Z", "U")
    assert user.counts() == (6, 5, 4, 2)


def test_r_and_x_on_hits_build_the_gold(user):
    text = "To Washington. Washington signed."
    user.open(Corpus("s", (Document("d", text, (Span(3, 13, "PPL"), Span(15, 25, "PPL"))),), Role.SYSTEM))
    user.press("N", "R", "N", "X")
    assert user.counts() == user.counts("corpus") == (1, 1, 0, 0)
    made = [(s.start, s.relevance, s.origin) for s in user.session.project.spans("d")]
    assert made == [(3, Relevance.RELEVANT, "hit:s"), (15, Relevance.NOT_RELEVANT, "hit:s")]


def test_a_drag_snaps_to_words_and_a_key_labels_it(user):
    user.open()
    area = user.rect_of("imate tal")
    user.drag(area.topLeft(), area.bottomRight())
    user.press("3")
    mention = user.session.selected.mention
    assert (mention.text(user.session.text), mention.label) == ("climate talks", "ORG")
    user.press("2")
    assert user.session.selected.mention.label == "PER"
    user.press("Delete")
    assert user.counts() == (6, 6, 4, 2)
    user.drag(area.topLeft(), area.bottomRight(), Qt.KeyboardModifier.AltModifier)
    assert user.annotate.view.selected_words() == "imate tal"
