"""Marking the selection: relevance, labels and removal."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from hitmark.gui.actions import Action, Actions
from hitmark.gui.session import Session
from hitmark.gui.widgets import literal
from hitmark.model.editing.changes import LABELS, SpanEdit, Step
from hitmark.model.editing.marking import RELEVANCE_NAMES
from hitmark.model.labels import Label
from hitmark.model.rules import ANY_LABEL
from hitmark.model.scoring.explain import quoted
from hitmark.model.scoring.pairing import Pair
from hitmark.model.spans import FROM_HIT, Relevance, Span

ANNOTATE = "annotate"
JUDGING = ("relevant", "not-relevant", "unsure")
_MNEMONICS = "123456789abcdefghijklmnopqrstuvwxyz"


class Marking(QObject):
    marked = Signal()  # the selection was judged or labelled, and that is saved
    labels_changed = Signal()

    def __init__(self, session: Session, actions: Actions, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.actions = session, actions
        self.label_actions: dict[str, Label] = {}
        self._last_label = ""
        action = partial(Action, menu="Mark", workspace=ANNOTATE, enabled=self.has_selection)
        actions.add(
            action("relevant", "Relevant", lambda: self.judge(Relevance.RELEVANT), ("R",), short="R  ✓ Relevant"),
            action(
                "not-relevant",
                "Not relevant",
                lambda: self.judge(Relevance.NOT_RELEVANT),
                ("X",),
                short="X  ⊘ Not relevant",
            ),
            action("unsure", "Unsure", lambda: self.judge(Relevance.UNSURE), ("U",), short="U  ? Unsure"),
            action(
                "remove",
                "Remove the mention",
                self.remove,
                ("Delete", "Backspace"),
                enabled=self.mention,
                short="Remove",
            ),
        )
        session.reloaded.connect(self._offer_labels)
        self._offer_labels()

    def has_selection(self) -> bool:
        return bool(self.session.selected or self.session.selected_text)

    def target(self) -> Pair | None:
        """The selected pair, or the one whose span is exactly the selected text."""
        session, chosen = self.session, self.session.selected_text
        if session.selected or not chosen:
            return session.selected
        same = [pair for pair in session.pairs.overlapping(*chosen) if pair.span.extent == (chosen,)]
        return min(same, key=lambda pair: pair.mention is None, default=None)

    def mention(self) -> Span | None:
        pair = self.target()
        return pair.mention if pair else None

    def judge(self, relevance: Relevance, reason: str | None = None) -> None:
        session, pair, document = self.session, self.target(), self.session.document or ""
        steps: list[Step] = []
        if pair and not pair.span.placed:
            session.said.emit("This hit has no position, so it cannot become a mention. Select the text instead.")
            return
        if pair:
            edit = session.marker.judge_pair(document, pair, relevance, reason)
        elif chosen := session.selected_text:
            name = self._last_label or next((label.name for label in self.label_actions.values()), ANY_LABEL)
            edit = session.marker.judge_new(document, Span(*chosen, name), relevance, reason)
        else:
            return
        if (labels := session.labels.with_labels([edit.after[0].label])) != session.labels:
            steps.append(session.project.record_edit(*LABELS, labels))
        self._save(f"Mark {{}} {RELEVANCE_NAMES[relevance]}", edit, *steps)

    def label(self, name: str) -> None:
        session, pair, document = self.session, self.target(), self.session.document or ""
        self._last_label = name
        if pair and pair.mention:
            edit = session.marker.relabel(document, pair.mention, name)
        elif pair and pair.span.placed:
            edit = session.marker.add(document, pair.span.stored.but(label=name), f"{FROM_HIT}{session.system}")
        elif chosen := session.selected_text:
            edit = session.marker.add(document, Span(*chosen, name))
        else:
            return
        self._save(f"Label {{}} as {name}", edit)

    def remove(self) -> None:
        if mention := self.mention():
            edit = self.session.marker.remove(self.session.document or "", mention)
            self.session.edit(f"Remove {quoted(mention, self.session.text, 30)}", [edit])

    def fill_reasons(self, menu: QMenu) -> None:
        menu.clear()
        for at, reason in enumerate(self.session.labels.reasons):
            key = f"&{_MNEMONICS[at]}   " if at < len(_MNEMONICS) else ""
            menu.addAction(key + literal(reason), partial(self.judge, Relevance.NOT_RELEVANT, reason))

    def _save(self, title: str, edit: SpanEdit, *more: Step) -> None:
        title = title.replace("{}", quoted(edit.after[0], self.session.text, 30), 1)
        self.session.edit(title, [edit, *more], self.marked.emit)

    def _offer_labels(self) -> None:
        """Dropped labels would vanish once given, and those renamed alike need one button."""
        rules, offered = self.session.settings.rules, dict[str, Label]()
        for label in sorted(self.session.labels.labels, key=lambda label: label.key or "~"):
            if label.name not in rules.drop:
                offered.setdefault(rules.rename.get(label.name, label.name), label)
        self.actions.remove(self.label_actions)
        self.label_actions = {f"label:{name}": label for name, label in offered.items()}
        self.actions.add(
            *(
                Action(
                    f"label:{name}",
                    f"Label as {name}",
                    partial(self.label, label.name),
                    (label.key,) if label.key else (),
                    "Mark/labels",
                    self.has_selection,
                    workspace=ANNOTATE,
                    short=f"{label.key}  {name}".strip(),
                )
                for name, label in offered.items()
            )
        )
        if all(label.name != self._last_label for label in offered.values()):
            self._last_label = ""
        self.labels_changed.emit()
