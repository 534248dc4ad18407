import threading

import pytest

from hitmark.gui.memory import let_go
from hitmark.gui.tasks import Tasks
from hitmark.model.problems import Cancelled, HitmarkError


class Part:
    def __init__(self, freed_on):
        self.freed_on = freed_on

    def __del__(self):
        self.freed_on.append(threading.current_thread())


def test_a_value_let_go_is_freed_off_the_ui_thread_and_what_it_shares_stays_whole(qtbot):
    freed_on, shared = [], ["kept"]
    let_go({"own": (Part(freed_on), [Part(freed_on)]), "shared": shared})
    qtbot.waitUntil(lambda: len(freed_on) == 2)
    assert threading.main_thread() not in freed_on
    assert shared == ["kept"]


@pytest.mark.parametrize("ending", [Cancelled, lambda: HitmarkError("No.")])
def test_work_that_stops_early_frees_what_it_held_on_its_own_thread(qtbot, ending):
    freed_on, tasks = [], Tasks()

    def work(progress):
        _held = Part(freed_on)
        raise ending()

    task = tasks.run("Work", work, print)
    qtbot.waitUntil(lambda: not tasks.running)
    assert freed_on == [task.thread]
