"""Moving through mentions, errors and documents."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer

from hitmark.gui.actions import Action, Actions
from hitmark.gui.annotate.marking import ANNOTATE
from hitmark.gui.session import Session
from hitmark.model.corpus import GOLD
from hitmark.model.scoring.counts import outcomes
from hitmark.model.scoring.pairing import ERRORS, Pair

Wanted = Callable[[Pair], bool]
_SLICE_SECONDS = 0.04


class Moving(QObject):
    def __init__(
        self, session: Session, actions: Actions, neighbour: Callable[[bool, str | None], str | None], parent: QObject
    ) -> None:
        super().__init__(parent)
        self.session, self._neighbour = session, neighbour
        self._resume: Callable[[], None] | None = None
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(lambda: self._resume and self._resume())
        session.selection_changed.connect(self._timer.stop)
        action = partial(Action, menu="Go", workspace=ANNOTATE)
        error = partial(action, enabled=lambda: session.system is not None)
        actions.add(
            action("next", "Next mention or hit", partial(self.step, True), ("N",), short="Next"),
            action("previous", "Previous mention or hit", partial(self.step, False), ("P",), short="Previous"),
            error("next-error", "Next error", partial(self.to_error, True), ("E",)),
            error("previous-error", "Previous error", partial(self.to_error, False), ("Shift+E",)),
            action("next-document", "Next document", partial(self.to_document, True), ("Ctrl+Down",)),
            action("previous-document", "Previous document", partial(self.to_document, False), ("Ctrl+Up",)),
        )

    def step(
        self,
        forward: bool,
        wanted: Wanted = lambda pair: True,
        what: str = "mentions or hits",
        worth_pairing: Callable[[str], bool] = lambda document: True,
    ) -> None:
        """Select the next wanted pair, going on into other documents."""
        session = self.session
        at = session.pairs.index(session.selected) if session.selected else None
        if at is None:
            edge = min(session.anchor, session.caret)
            at = (session.pairs.first_from(edge) if edge else 0) - forward
        if not self._select_from(at + (1 if forward else -1), forward, wanted):
            self._search(session.document, forward, wanted, what, worth_pairing)

    def to_error(self, forward: bool) -> None:
        session = self.session

        def has_errors(document: str) -> bool:
            found = outcomes(session.project.tally(session.system or "", document))
            return session.layer != GOLD or any(found[outcome] for outcome in ERRORS)

        self.step(forward, lambda pair: pair.outcome in ERRORS, "errors", has_errors)

    def to_document(self, forward: bool) -> None:
        if (document := self._neighbour(forward, None)) is None:
            self.session.said.emit(f"This is the {'last' if forward else 'first'} document in the list.")
        else:
            self.session.open_document(document)

    def _select_from(self, at: int, forward: bool, wanted: Wanted) -> bool:
        pairs = self.session.pairs.pairs
        indexes = range(at, len(pairs)) if forward else range(at, -1, -1)
        if found := next((pairs[index] for index in indexes if wanted(pairs[index])), None):
            self.session.select(found)
        return found is not None

    def _search(
        self, after: str | None, forward: bool, wanted: Wanted, what: str, worth_pairing: Callable[[str], bool]
    ) -> None:
        """A slice of time at a go, so that a long run of empty documents cannot freeze the window."""
        session, until = self.session, time.monotonic() + _SLICE_SECONDS
        while (after := self._neighbour(forward, after)) is not None:
            if worth_pairing(after) and any(map(wanted, session.project.pairs(after, session.system, session.layer))):
                session.open_document(after)
                self._select_from(0 if forward else len(session.pairs) - 1, forward, wanted)
                return
            if time.monotonic() > until:
                self._resume = partial(self._search, after, forward, wanted, what, worth_pairing)
                self._timer.start()
                session.said.emit(f"Looking for {what}… Click the text to stop.")
                return
        session.said.emit(f"No {'more' if forward else 'earlier'} {what}.")
