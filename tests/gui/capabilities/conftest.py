import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog


class Evaluator:
    """A user in the demo's Capabilities workspace."""

    def __init__(self, user):
        self.user = user
        self.press("Ctrl+4")

    @property
    def workspace(self):
        return self.user.window.page.built["capabilities"]

    @property
    def state(self):
        return self.workspace.state

    @property
    def dialog(self):
        return next((d for d in self.user.window.findChildren(QDialog) if d.isVisible()), None)

    def settle(self):
        self.user.settle()
        front = self.dialog or self.user.window
        front.activateWindow()
        self.user.qtbot.waitUntil(lambda: QApplication.activeWindow() is front)

    def press(self, *keys):
        for key in keys:
            self.user.press(key)
            self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def run(self, action):
        self.workspace.run(action)
        self.settle()
        return self.dialog

    def submit(self):
        self.dialog.accept()
        self.settle()

    def select(self, node):
        tree = self.workspace.tree
        tree.scrollToItem(tree.rows[node])
        at = tree.visualItemRect(tree.rows[node])
        QTest.mouseClick(
            tree.viewport(), Qt.MouseButton.LeftButton, pos=at.topLeft() + (at.center() - at.topLeft()) / 4
        )
        self.settle()

    def cells(self, node):
        """A row of the tree by column title, without its empty cells."""
        tree = self.workspace.tree
        texts = {tree.headerItem().text(at): tree.rows[node].text(at) for at in range(1, tree.columnCount())}
        return {title: text for title, text in texts.items() if text and title not in ("Time", "Mean", "Definition")}


@pytest.fixture
def evaluator(user):
    return Evaluator(user.open())
