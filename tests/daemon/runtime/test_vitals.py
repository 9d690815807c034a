import time
from threading import Thread

from harken.daemon.runtime.vitals import LoadOfOthers


def compute():
    end = time.thread_time() + 0.1
    while time.thread_time() < end:
        pass


def test_only_the_work_of_other_threads_counts_as_their_load():
    load = LoadOfOthers(period_s=0.1)
    compute()
    alone = load.read()

    other = Thread(target=compute)
    other.start()
    other.join()

    assert load.read() > alone
