"""The Agreement workspace: the people and their agreement, then adjudication."""

from functools import partial

from PySide6.QtWidgets import QTabWidget, QWidget

from hitmark.gui.actions import Action, Actions
from hitmark.gui.agreement.adjudicating import Adjudicating
from hitmark.gui.agreement.overview import Overview
from hitmark.gui.agreement.people import AGREEMENT
from hitmark.gui.session import Session


class AgreementWorkspace(QTabWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self.overview, self.adjudicating = Overview(session, actions), Adjudicating(session, actions)
        self.tabBar().setAccessibleName("Agreement pages")
        for page, title, key in (
            (self.overview, "People and agreement", "Alt+1"),
            (self.adjudicating, "Adjudicate", "Alt+2"),
        ):
            at = self.addTab(page, title)
            self.setTabToolTip(at, key)
            actions.add(
                Action(f"team:{at}", title, partial(self.show_page, page), (key,), "Go/pages", workspace=AGREEMENT)
            )
        self.setFocusProxy(self.overview)
        self.currentChanged.connect(self._follow_page)
        self.tabBarClicked.connect(lambda at: self.show_page(self.widget(at) or self.currentWidget()))
        self.overview.document_picked.connect(self._adjudicate)

    def show_page(self, page: QWidget) -> None:
        self.setCurrentWidget(page)
        page.setFocus()

    def _follow_page(self) -> None:
        self.adjudicating.active = self.currentWidget() is self.adjudicating
        self.setFocusProxy(self.currentWidget())
        self._actions.refresh()

    def _adjudicate(self, document: str) -> None:
        self.show_page(self.adjudicating)
        self.adjudicating.desk.open_document(document)


def build(session: Session, actions: Actions) -> QWidget:
    return AgreementWorkspace(session, actions)
