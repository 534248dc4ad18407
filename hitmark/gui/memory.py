"""Freeing memory without holding up the window."""

import gc
import sys
import threading

from PySide6.QtCore import QObject, QTimer


class Collector(QTimer):
    """Runs the cycle collector on the UI thread alone. On another, it could destroy a Qt object there."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=100)
        self.timeout.connect(self._collect)
        gc.disable()
        self.start()

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        if young > 5_000:
            gc.collect(2 if old > 20 else 1 if middle > 5 else 0)


def let_go(value: object) -> None:
    """Free a large value, which holds no Qt object, on another thread once the caller has dropped it.

    Dropping the last reference to a corpus frees all of it in one step, during which no other thread runs.
    """
    QTimer.singleShot(0, threading.Thread(target=_take_apart, args=([value],), daemon=True).start)


def _take_apart(held: list[object]) -> None:
    item = object()
    alone = sys.getrefcount(item)
    while held:
        item = held.pop()
        if sys.getrefcount(item) == alone:
            held += gc.get_referents(item)
