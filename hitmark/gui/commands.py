"""The actions that belong to no workspace. Dialogs are imported when first asked for, to keep launch quick."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from hitmark.gui import theme
from hitmark.gui.actions import Action
from hitmark.gui.preferences import preferences
from hitmark.gui.session import Session
from hitmark.io.folders import SUFFIX
from hitmark.model.corpus import Role
from hitmark.model.problems import HitmarkError

if TYPE_CHECKING:
    from hitmark.gui.window import MainWindow


class Commands(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window = window
        window.table.add(
            Action("new", "New project…", lambda: self.import_files([], new=True), ("Ctrl+N",), "File"),
            Action("open", "Open…", self.ask_open, ("Ctrl+O",), "File"),
            Action("demo", "Open the demo", self.open_demo, (), "File"),
            Action("undo", "Undo", partial(self._travel, True), ("Ctrl+Z",), "Edit", partial(self._can_travel, True)),
            Action(
                "redo",
                "Redo",
                partial(self._travel, False),
                ("Ctrl+Shift+Z", "Ctrl+Y"),
                "Edit",
                partial(self._can_travel, False),
            ),
            *(self._theme_action(choice) for choice in ("system", "light", "dark")),
            Action("quit", "Quit", window.close, ("Ctrl+Q",), "File/last"),
        )

    def opened(self, session: Session) -> None:
        """The actions that last as long as a project is open."""

    def cannot_open(self, path: Path, error: HitmarkError) -> None:
        self.window.complain("The project cannot be opened", str(error))

    def import_files(self, paths: Sequence[Path], new: bool = False, role: Role | None = None) -> None:
        pass

    def ask_open(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self.window, "Open", "", f"Hitmark projects (*{SUFFIX});;All files (*)")
        if name:
            self.window.take_files([Path(name)])

    def open_demo(self) -> None:
        from hitmark.io.inputs import new_demo

        self.window.tasks.run("Making the demo", lambda _: new_demo(), self.window.open_project, key="open")

    def _travel(self, undo: bool) -> None:
        if self.window.session:
            self.window.session.travel(undo)

    def _can_travel(self, undo: bool) -> bool:
        return bool(self.window.session and self.window.session.project.next_entry(undo))

    def _theme_action(self, choice: str) -> Action:
        def choose() -> None:
            preferences().setValue("theme", choice)
            self._theme = choice
            theme.apply(choice)

        self._theme = str(preferences().value("theme", "system"))
        title = "Colours as in the system" if choice == "system" else f"{choice.title()} colours"
        return Action(f"theme:{choice}", title, choose, menu="View/last", checked=lambda: self._theme == choice)
