"""A child process that holds native code, and is replaced when it dies or hangs."""

import pickle
import select
import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from threading import Event, Lock, Thread
from typing import NamedTuple

from harken.daemon.runtime.fork_server import FROZEN, Child, ForkServer, SpawnRequest
from harken.daemon.runtime.messages import LoadFailed
from harken.daemon.runtime.port import MAX_PACKET, UNASKED, Engine, Port, Signal, main
from harken.daemon.runtime.vitals import LOOK_S, Vitals

LOAD_TIMEOUT_S = 300
FIRST_LOOK_S = 1
FIRST_RETRY_S, LAST_RETRY_S = 0.5, 60


@dataclass(frozen=True)
class WorkerSpec:
    """How to start a worker process, and how long to wait for it."""

    name: str
    load: Callable[[Port], Engine]
    """Pickled, and called in the child."""
    timeout_s: float = 10
    """Seconds that the worker may stay silent with a job, apart from its waits for a core or the disk."""
    niceness: int = 0
    fds: tuple[int, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)


class Outcome(NamedTuple):
    """A worker's report on a job. `FAILED` with no job means that the worker itself is down."""

    signal: Signal
    job: int
    payload: object = None


class Worker:
    """The daemon's handle on one worker process. Every job ends in exactly one `DONE` or `FAILED`."""

    def __init__(
        self, worker_spec: WorkerSpec, report: Callable[[Outcome], None], fork_server: ForkServer
    ) -> None:
        self.jobs: list[int] = []
        self.restarts = 0
        self._worker_spec = worker_spec
        self._report = report
        self._fork_server = fork_server
        self._lock = Lock()
        self._closed = Event()
        self._hurried = Event()
        self._process: Child | None = None
        self._loadable = True
        self._link, self._far_end = _link()
        Thread(target=self._keep_alive, name=f"{worker_spec.name} worker", daemon=True).start()

    @property
    def pid(self) -> int | None:
        process = self._process
        return process.pid if process else None

    def submit(self, number: int, job: object) -> bool:
        """Never blocks. A job waits for a worker that is loading, but not for one that has failed to."""
        with self._lock:
            if not (self._loadable and self._write(Signal.JOB, number, job)):
                return False
            self.jobs.append(number)
            return True

    def cancel(self, through: int) -> None:
        with self._lock:
            if not self._write(Signal.CANCEL, through):
                self.kill()

    def reload(self) -> None:
        """One that could not load tries again without waiting."""
        if self._loadable:
            self.kill()
        else:
            self._hurried.set()

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def close(self) -> None:
        self._closed.set()
        self._hurried.set()
        self.kill()

    def _write(self, signal: Signal, number: int, payload: object = None) -> bool:
        try:
            self._link.send(pickle.dumps((signal, number, payload)), socket.MSG_DONTWAIT)
        except OSError:
            return False
        return True

    def _keep_alive(self) -> None:
        retry = FIRST_RETRY_S
        while not self._closed.is_set():
            loaded, problem = self._live_once()
            with self._lock:
                lost, self.jobs = self.jobs, []
                self._loadable = loaded
                self._link.close()
                self._link, self._far_end = _link()
            if self._closed.is_set():
                break
            for number in (UNASKED, *lost):
                self._report(Outcome(Signal.FAILED, number, problem))
            if loaded:
                retry = FIRST_RETRY_S
            else:
                self._report(Outcome(Signal.RESULT, UNASKED, LoadFailed(self._worker_spec.name)))
                self._hurried.wait(retry)
                retry = min(retry * 2, LAST_RETRY_S)
            self._hurried.clear()
            self.restarts += 1
        self._link.close()
        self._far_end.close()

    def _live_once(self) -> tuple[bool, str]:
        """Runs one process to its end. Returns whether it had loaded, and why it ended."""
        name = self._worker_spec.name
        try:
            self._process = process = self._spawn()
        except OSError as error:
            return False, f"Cannot start the {name} worker: {error.strerror}."
        loaded, problem = self._listen(process.pid)
        process.kill()
        status = process.wait()
        self._process = None
        ending = "was frozen" if status == FROZEN else f"ended with status {status}"
        return loaded, problem or f"The {name} worker {ending}, and is being replaced."

    def _spawn(self) -> Child:
        worker_spec = self._worker_spec
        with self._far_end as far_end:
            loader = pickle.dumps(worker_spec.load)
            run = partial(main, far_end.fileno(), worker_spec.niceness, loader)
            return self._fork_server.spawn(
                run, SpawnRequest(worker_spec.name, worker_spec.env, (far_end.fileno(), *worker_spec.fds))
            )

    def _listen(self, pid: int) -> tuple[bool, str]:
        loaded, silence = False, None
        while not self._closed.is_set():
            if not select.select([self._link], [], [], LOOK_S if silence else FIRST_LOOK_S)[0]:
                if loaded and not self.jobs:
                    continue
                silence = silence or Vitals(pid)
                silence.look()
                if silence.wasted_s > (self._worker_spec.timeout_s if loaded else LOAD_TIMEOUT_S):
                    return loaded, f"The {self._worker_spec.name} worker hung, and is being replaced."
                continue
            try:
                outcome = Outcome(*pickle.loads(self._link.recv(MAX_PACKET)))
            except (EOFError, ConnectionResetError):
                break
            if outcome.signal is Signal.READY:
                loaded = self._loadable = True
            elif not loaded and outcome.signal is Signal.FAILED:
                return False, str(outcome.payload)
            elif outcome.signal in (Signal.DONE, Signal.FAILED):
                with self._lock:
                    self.jobs.remove(outcome.job)
            self._report(outcome)
            silence = None
        return loaded, ""


def _link() -> tuple[socket.socket, socket.socket]:
    """Packets keep their boundaries, so a send is whole or refused."""
    return socket.socketpair(type=socket.SOCK_SEQPACKET)
