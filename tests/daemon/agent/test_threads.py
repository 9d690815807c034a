from types import SimpleNamespace

from harken.daemon.agent import threads


def test_threads_that_lack_a_core_each_are_cut_back_and_tried_again_later(monkeypatch):
    clock = SimpleNamespace(wall=0.0, used=0.0)
    fake = SimpleNamespace(monotonic=lambda: clock.wall, process_time=lambda: clock.used)
    monkeypatch.setattr(threads, "time", fake)
    team = threads.Threads(4)

    def work(free_cores, seconds=0.1):
        with team.at_work() as count:
            clock.wall += seconds
            clock.used += seconds * min(count, free_cores)
        return count

    assert [work(4), work(2), work(2), work(4, seconds=threads.RETRY_S), work(4), work(4)] == [
        4,
        4,
        2,
        2,
        4,
        4,
    ]
