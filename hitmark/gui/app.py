"""Starting the window."""

import signal
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from hitmark.gui.window import MainWindow


def run(*paths: Path | None) -> None:
    app = QApplication.instance() or QApplication(sys.argv[:1])
    app.setApplicationName("Hitmark")
    # Every edit is already on disk, so Ctrl+C in the terminal may end the program at once.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow()
    window.take_files([path for path in paths if path])
    window.show()
    app.exec()


def main() -> None:
    """For launchers that open no console. Arguments are files to open."""
    run(*map(Path, sys.argv[1:]))
