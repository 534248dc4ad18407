"""The Annotate workspace: documents, text, pairs and score."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from hitmark.gui.actions import Action, Actions
from hitmark.gui.annotate.marking import ANNOTATE, JUDGING, Marking
from hitmark.gui.annotate.moving import Moving
from hitmark.gui.annotate.toolbar import MarkingBar
from hitmark.gui.panels.documents import DocumentsPanel
from hitmark.gui.panels.pairs import PairsPanel
from hitmark.gui.panels.score import ScorePanel
from hitmark.gui.preferences import preferences, remember_sizes
from hitmark.gui.session import Session
from hitmark.gui.text.margins import ErrorStrip, Legend
from hitmark.gui.text.scene import Scene
from hitmark.gui.text.view import TextView
from hitmark.gui.widgets import Line, column, panel, row, rule
from hitmark.model.editing.marking import RELEVANCE_NAMES
from hitmark.model.scoring.behind import Behind
from hitmark.model.scoring.explain import explain, quoted
from hitmark.model.scoring.pairing import Pair

_ZOOM_STEP = 1.1


class AnnotateWorkspace(QSplitter):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.session, self._actions = session, actions
        self.marking = Marking(session, actions, self)
        self.documents = DocumentsPanel(session)
        self.moving = Moving(session, actions, self.documents.neighbour, self)
        self.toolbar, self.view = MarkingBar(self.marking, actions), TextView(editable=True)
        self.view.placeholder = "No text here. Drop files on the window, or choose File ▸ Import."
        self.legend, self.strip, self.explanation = Legend(self.view), ErrorStrip(self.view), Line("Selection")
        self.pairs, self.tabs, self.score = PairsPanel(session, self._hover), QTabWidget(), ScorePanel(session)
        self.tabs.setAccessibleName("Lists")
        self.tabs.addTab(self.pairs, "Pairs")
        text = column(
            *(self.toolbar, rule(), row(self.view, self.strip, spacing=0), rule(), self.legend, rule()),
            row(self.explanation, margin=6),
            spacing=0,
        )
        text.setStretch(2, 1)
        middle = QSplitter(Qt.Orientation.Vertical, handleWidth=1)
        middle.addWidget(panel(text))
        middle.addWidget(self.tabs)
        middle.setStretchFactor(0, 1)
        for part in (self.documents, middle, self.score):
            self.addWidget(part)
        self.setHandleWidth(1)
        self.setStretchFactor(1, 1)
        remember_sizes(self, "annotate/columns", [180, 860, 320])
        remember_sizes(middle, "annotate/rows", [480, 190])
        self.setFocusProxy(self.view)
        self._compact = bool(preferences().value("text/compact", False, bool))
        self._zoom = float(str(preferences().value("text/zoom", 1)))
        self.view.set_density(self._compact, self._zoom)
        self._connect()
        self._show_document()
        self._show_selection()

    def _connect(self) -> None:
        session, view = self.session, self.view
        view.pair_picked.connect(session.select)
        view.text_picked.connect(session.select_text)
        view.hovered.connect(self.pairs.show_hover)
        view.resized.connect(self._resize_mention)
        view.menu_wanted.connect(self._show_menu)
        self.score.picked.connect(self._show_behind)
        session.document_changed.connect(self._show_document)
        session.pairs_changed.connect(self._show_edit)
        session.selection_changed.connect(self._show_selection)
        self._actions.add(
            Action(
                "reason",
                "Not relevant, because…",
                self._ask_reason,
                ("Shift+X",),
                "Mark",
                self.marking.has_selection,
                workspace=ANNOTATE,
            ),
            Action(
                "compact",
                "Compact text",
                lambda: self._set_density(not self._compact, self._zoom),
                (),
                "View/text",
                checked=lambda: self._compact,
                workspace=ANNOTATE,
            ),
            Action(
                "zoom-in",
                "Larger text",
                lambda: self._set_density(self._compact, self._zoom * _ZOOM_STEP),
                ("Ctrl++", "Ctrl+="),
                "View/text",
                workspace=ANNOTATE,
            ),
            Action(
                "zoom-out",
                "Smaller text",
                lambda: self._set_density(self._compact, self._zoom / _ZOOM_STEP),
                ("Ctrl+-",),
                "View/text",
                workspace=ANNOTATE,
            ),
            Action("to-text", "Back to the text", view.setFocus, ("F6",), "Go/last", workspace=ANNOTATE),
        )

    def scene(self) -> Scene:
        session, rename = self.session, self.session.settings.rules.rename
        colours = {rename.get(label.name, label.name): label.colour for label in reversed(session.labels.labels)}
        colours = {label.name: label.colour for label in session.labels.labels} | colours
        return Scene(session.text, session.pairs, session.system, (), colours, session.layer)

    def _show_document(self) -> None:
        self.view.set_scene(self.scene(), keep_place=True)
        self.score.setVisible(self.session.system is not None)
        self.tabs.setTabText(0, "Mentions" if self.session.system is None else "Pairs")
        self.legend.update()
        self.strip.update()

    def _show_edit(self, start: int, end: int) -> None:
        self.view.refresh(start, end)
        self.strip.update()

    def _show_selection(self) -> None:
        session, pair = self.session, self.session.selected
        self.view.show_selection(pair, session.anchor, session.caret)
        if pair and session.system is not None:
            words = explain(pair, session.text)
        elif pair:
            reason = f" ({pair.span.reason})" if pair.span.reason else ""
            words = (
                f"{quoted(pair.span, session.text)}: {pair.span.label}, {RELEVANCE_NAMES[pair.span.relevance]}{reason}."
            )
        elif session.selected_text:
            words = "Press a label’s key, or its button above, to make this a mention."
        else:
            words = "Click a mention, or press N for the next. Then R for relevant, X for not relevant, U for unsure."
        self.explanation.setText(words)

    def _hover(self, pair: Pair | None) -> None:
        self.view.show_hover(pair)
        self.pairs.show_hover(pair)

    def _show_behind(self, chosen: Behind, whole: bool) -> None:
        self.tabs.setCurrentWidget(self.pairs)
        self.pairs.show_behind(chosen, whole)

    def _resize_mention(self, start: int, end: int) -> None:
        if mention := self.marking.mention():
            pieces = [(max(s, start), min(e, end)) for s, e in mention.extent if s < end and start < e] or [
                (start, end)
            ]
            pieces += [(start, pieces[0][1]), (pieces[-1][0], end)]
            edit = self.session.marker.move(self.session.document or "", mention, pieces)
            self.session.edit(f"Resize to {quoted(edit.after[0], self.session.text, 30)}", [edit])

    def _ask_reason(self) -> None:
        self.toolbar.reasons.popup(self.view.menu_position())

    def _show_menu(self, where: QPoint) -> None:
        menu = self._actions.context_menu(JUDGING, self.marking.label_actions, ["remove"], ["undo", "redo"])
        menu.insertMenu(self._actions["unsure"], self.toolbar.reasons).setEnabled(self.marking.has_selection())
        menu.popup(where)

    def _set_density(self, compact: bool, zoom: float) -> None:
        self._compact, self._zoom = compact, min(3, max(0.7, zoom))
        self.view.set_density(self._compact, self._zoom)
        preferences().setValue("text/compact", self._compact)
        preferences().setValue("text/zoom", self._zoom)


def build(session: Session, actions: Actions) -> QWidget:
    return AnnotateWorkspace(session, actions)
