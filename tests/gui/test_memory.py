import threading

from hitmark.gui.memory import let_go


def test_a_value_let_go_is_freed_off_the_ui_thread_and_what_it_shares_stays_whole(qtbot):
    freed_on = []

    class Part:
        def __del__(self):
            freed_on.append(threading.current_thread())

    shared = [Part()]
    let_go({"own": (Part(), [Part()]), "shared": shared})
    qtbot.waitUntil(lambda: len(freed_on) == 2)
    assert threading.main_thread() not in freed_on
    assert len(shared) == 1
