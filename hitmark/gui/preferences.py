"""What the window remembers apart from any project."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter

from hitmark.io.folders import data_folder

_MOST_RECENT = 8


def preferences() -> QSettings:
    return QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_projects() -> list[Path]:
    stored = str(preferences().value("recent", ""))
    return [Path(line) for line in stored.splitlines() if Path(line).is_file()]


def add_recent(path: Path) -> None:
    paths = list(dict.fromkeys([path.resolve(), *recent_projects()]))
    preferences().setValue("recent", "\n".join(map(str, paths[:_MOST_RECENT])))


def remember_sizes(splitter: QSplitter, key: str, default: list[int]) -> None:
    """Restore a splitter's parts as the user last left them, and keep following."""
    splitter.setSizes(default)
    if isinstance(state := preferences().value(key), QByteArray):
        splitter.restoreState(state)
    splitter.splitterMoved.connect(lambda: preferences().setValue(key, splitter.saveState()))
