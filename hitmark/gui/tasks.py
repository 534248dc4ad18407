"""Slow work, off the UI thread, with progress and Cancel."""

import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from hitmark.gui.widgets import button, label, row
from hitmark.model.problems import Cancelled, HitmarkError, Progress

T = TypeVar("T")


@dataclass(eq=False)
class Task:
    title: str
    key: str
    done: Callable[[Any], object]
    failed: Callable[[HitmarkError], object] | None
    ended: Callable[[], object] | None
    position: tuple[int, int] = (0, 0)
    cancelled: bool = False
    stale: bool = False
    thread: threading.Thread | None = field(default=None, repr=False)

    def progress(self, done: int, total: int) -> None:
        if self.cancelled:
            raise Cancelled
        self.position = done, total

    def cancel(self) -> None:
        self.cancelled = True


class Tasks(QObject):
    changed = Signal()
    failed = Signal(str, str)  # title and message, for a task with no handler of its own
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: list[Task] = []
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        *,
        key: str = "",
        failed: Callable[[HitmarkError], object] | None = None,
        ended: Callable[[], object] | None = None,
    ) -> Task:
        """`work` runs on a thread and must touch no widget; the rest run on the UI thread.

        A new task with the same `key` makes the old one stale: it is cancelled and nothing of it is
        delivered. `ended` is called first, on success, failure or Cancel. With no title, no progress shows.
        """
        self.drop(key)
        task = Task(title, key, done, failed, ended)

        def body() -> None:
            try:
                self._ended.emit(task, work(task.progress), None)
            except (Cancelled, HitmarkError) as error:
                traceback.clear_frames(error.__traceback__)  # or the UI thread would free all that the work held
                self._ended.emit(task, None, error)
            except BaseException as error:
                self._ended.emit(task, None, error)

        task.thread = threading.Thread(target=body, daemon=True)
        self.running.append(task)
        task.thread.start()
        self.changed.emit()
        return task

    def drop(self, key: str) -> None:
        for task in self.running:
            if key and task.key == key:
                task.cancelled = task.stale = True

    def stop(self) -> None:
        """Cancel everything and wait, as before closing a project."""
        for task in self.running:
            task.cancelled = task.stale = True
        for task in self.running:
            if task.thread:
                task.thread.join()

    def _deliver(self, task: Task, result: object, error: BaseException | None) -> None:
        self.running.remove(task)
        self.changed.emit()
        if task.stale:
            return
        if task.ended:
            task.ended()
        if error is None:
            task.done(result)
        elif isinstance(error, HitmarkError) and task.failed:
            task.failed(error)
        elif isinstance(error, HitmarkError):
            self.failed.emit(f"{task.title or 'The work'} failed", str(error))
        elif not isinstance(error, Cancelled):
            raise error


class TaskBar(QWidget):
    """The newest task's progress. It appears only for work that takes a noticeable time."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks, self._title, self._bar = tasks, label(muted=True), QProgressBar()
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedSize(140, 10)
        self._bar.setTextVisible(False)
        self.cancel = button("Cancel", self._cancel)
        self.cancel.setStyleSheet("padding: 0 8px")
        self.setLayout(row(self._title, self._bar, self.cancel))
        self._timer = QTimer(self, interval=150)
        self._timer.timeout.connect(self._show)
        tasks.changed.connect(self._follow)
        self.hide()

    def _newest(self) -> Task | None:
        return next((task for task in reversed(self._tasks.running) if task.title and not task.cancelled), None)

    def _follow(self) -> None:
        if not self._newest():
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def _show(self) -> None:
        if task := self._newest():
            done, total = task.position
            self._title.setText(f"{task.title}…")
            self._bar.setRange(0, 1000 if total else 0)
            self._bar.setValue(1000 * done // total if total else 0)
            self.show()

    def _cancel(self) -> None:
        if task := self._newest():
            task.cancel()
        self._follow()
