"""From starting the process to help, and to a painted window."""

import sys

from benchmarks.tools import HITMARK, process, report

# The real command, which ends as soon as the window has been painted.
_UNTIL_PAINTED = """
import os, sys
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication
class Watcher(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False
def watched_exec(app, run=QApplication.exec):
    window = next(widget for widget in app.topLevelWidgets() if widget.isVisible())
    window.centralWidget().currentWidget().installEventFilter(Watcher(app))
    run()
QApplication.exec = watched_exec
from hitmark.cli.app import main
main(sys.argv[1:])
"""


def until_painted(*arguments, runs=5):
    return process([sys.executable, "-c", _UNTIL_PAINTED, *map(str, arguments)], runs)


def measure():
    yield "hitmark --help", f"{process([*HITMARK, '--help'])[0]:.2f} s"
    yield "Launch to the start page", f"{until_painted()[0]:.2f} s"
    yield "Launch to the demo, made afresh", f"{until_painted('demo')[0]:.2f} s"


if __name__ == "__main__":
    report(measure())
