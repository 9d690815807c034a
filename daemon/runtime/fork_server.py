"""The process from which workers are forked. They share its libraries' memory, and skip importing them."""

import ctypes
import fcntl
import gc
import logging
import os
import pickle
import select
import signal
import socket
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from threading import Lock
from typing import NoReturn

from harken.daemon.runtime.vitals import LOOK_S, Vitals

FIRST_TIMEOUT_S, TIMEOUT_S = 300, 10
MOST_FDS = 32
FROZEN_AFTER_S = 0.7
FROZEN = -int(signal.SIGSTOP)
PR_SET_PDEATHSIG, PR_SET_NAME = 1, 15
M_ARENA_MAX = -8
BLAS_THREADS = "OPENBLAS_NUM_THREADS"


@dataclass(frozen=True)
class SpawnRequest:
    """What the fork server must know to start one worker."""

    name: str
    env: Mapping[str, str]
    fds: Sequence[int]
    """The child has these under the same numbers."""


class Child:
    """A handle on the fork server's process, or on one that it started."""

    def __init__(self, pid: int, reap: Callable[[int], int]) -> None:
        self.pid = pid
        self._handle = os.fdopen(os.pidfd_open(pid), "rb", buffering=0)  # It closes with this object.
        self._reap = reap

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            signal.pidfd_send_signal(self._handle.fileno(), signal.SIGKILL)

    @property
    def has_ended(self) -> bool:
        return bool(select.select([self._handle], [], [], 0)[0])

    def wait(self) -> int:
        """Its exit status, minus the signal that ended it, or `FROZEN`."""
        select.select([self._handle], [], [])
        try:
            return self._reap(self.pid)
        except OSError:  # It ended with the fork server.
            return -signal.SIGKILL


class ForkServer:
    """The daemon's handle on the fork server.

    If that process ends, so do all of its children, and the next `spawn` starts another.
    """

    def __init__(self, preload: Sequence[str] = ()) -> None:
        self._preload = preload
        self._lock = Lock()
        self._process: Child | None = None

    def __enter__(self) -> None:
        """Lets the imports begin before the first child is wanted.

        If the daemon has no other thread yet, the server is a copy of it, and shares what it has imported.
        """
        self._open(as_a_copy=len(os.listdir("/proc/self/task")) == 1)  # noqa: PTH208

    def __exit__(self, *_: object) -> None:
        self._end()

    def _open(self, *, as_a_copy: bool = False) -> None:
        self._end()
        self._link, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._link.settimeout(FIRST_TIMEOUT_S)
        with far_end:
            start = _copy if as_a_copy else _launch
            self._process = Child(start(far_end.fileno(), self._preload), _exit_status)

    def _end(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()
            self._process = None
            self._link.close()

    def spawn(self, run: Callable[[], object], request: SpawnRequest) -> Child:
        """`run` is pickled, and called in the child."""
        with self._lock, os.fdopen(os.memfd_create("program"), "w+b") as program:
            if self._process is None or self._process.has_ended:
                self._open()
            pickle.dump(run, program)  # It may be larger than a packet.
            program.seek(0)
            return Child(self._ask(request, [program.fileno(), *request.fds]), self._reap)

    def _reap(self, pid: int) -> int:
        with self._lock:
            return self._ask(pid, [])

    def _ask(self, request: SpawnRequest | int, fds: Sequence[int]) -> int:
        try:
            socket.send_fds(self._link, [pickle.dumps(request)], fds)
            self._await_answer()
            answer: int | OSError = pickle.loads(self._link.recv(1024))
        except (OSError, EOFError, ValueError):  # The last, if the link has just been closed.
            self._end()
            raise ChildProcessError(0, "the process that forks them has ended") from None
        self._link.settimeout(TIMEOUT_S)
        if isinstance(answer, OSError):
            raise answer
        return answer

    def _await_answer(self) -> None:
        assert self._process
        silence = Vitals(self._process.pid)
        while not select.select([self._link], [], [], LOOK_S)[0]:
            silence.look()
            if silence.is_frozen or silence.wasted_s > (self._link.gettimeout() or 0):
                raise TimeoutError


def import_numpy() -> None:
    """Without the threads of its BLAS, since a fork copies none. Other programs keep theirs."""
    before = os.environ.get(BLAS_THREADS)
    os.environ[BLAS_THREADS] = "1"
    import_module("numpy")
    os.environ.pop(BLAS_THREADS)
    os.environ.update({BLAS_THREADS: before} if before else {})


def _exit_status(pid: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _copy(link: int, preload: Sequence[str]) -> int:
    gc.freeze()  # Or the daemon's next collection would write to every page that the two share.
    if pid := os.fork():
        return pid
    try:
        os.dup2(link, 0)
        _serve(preload)
    finally:
        os._exit(0)


def _launch(link: int, preload: Sequence[str]) -> int:
    command = [sys.executable, "-Pm", __name__, *preload]
    actions = [(os.POSIX_SPAWN_DUP2, link, 0)]
    return os.posix_spawn(sys.executable, command, os.environ, file_actions=actions, setpgroup=0)


def _leave_the_daemon() -> None:
    """Gives up all that was inherited but the link, which is standard input."""
    os.setpgid(0, 0)  # Ctrl-C is for the daemon, which then stops its workers in order.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    logging.disable()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for output in (1, 2):  # Native libraries chatter, and may quote the person.
        os.dup2(nowhere, output)
    os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)  # noqa: PTH208


def _import(preload: Sequence[str]) -> None:
    os.environ[BLAS_THREADS] = "1"
    ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)  # Each further arena would keep freed memory of its own.
    gc.disable()  # A collection would leave holes, and children that fill them would copy those pages.
    for module in preload:
        with suppress(ImportError):  # The worker that needs it reports that.
            import_module(module)
    gc.freeze()
    ctypes.CDLL(None).malloc_trim(0)


def _serve(preload: Sequence[str]) -> None:
    _leave_the_daemon()
    _import(preload)
    frozen: set[int] = set()
    signal.signal(signal.SIGCHLD, lambda *_: signal.setitimer(signal.ITIMER_REAL, FROZEN_AFTER_S))
    signal.signal(signal.SIGALRM, lambda *_: _kill_frozen(frozen))
    link = socket.socket(fileno=0)
    while True:
        packet, fds, _, _ = socket.recv_fds(link, 1 << 18, MOST_FDS)
        if not packet:
            return
        answer: int | OSError
        try:
            if isinstance(request := pickle.loads(packet), int):
                status = _exit_status(request)
                answer = FROZEN if request in frozen else status
                frozen.discard(request)
            elif not (answer := os.fork()):
                _run_child(request, fds)
        except OSError as error:
            answer = error
        for fd in fds:
            os.close(fd)
        link.send(pickle.dumps(answer))


def _kill_frozen(killed: set[int]) -> None:
    """A parent is told when a child is stopped, so nobody need keep looking at the idle ones."""
    with suppress(ChildProcessError):
        while stopped := os.waitid(os.P_ALL, 0, os.WSTOPPED | os.WNOHANG):
            killed.add(stopped.si_pid)
            os.kill(stopped.si_pid, signal.SIGKILL)


def _run_child(request: SpawnRequest, fds: Sequence[int]) -> NoReturn:
    try:
        libc = ctypes.CDLL(None)
        libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # No orphan, even if hung in native code.
        libc.prctl(PR_SET_NAME, f"harken-{request.name}".encode())
        for number in (signal.SIGCHLD, signal.SIGALRM):
            signal.signal(number, signal.SIG_DFL)
        os.environ.update(request.env)
        _renumber(fds, [0, *request.fds])
        gc.enable()
        pickle.load(os.fdopen(0, "rb", closefd=False))()
    finally:
        os._exit(1)


def _renumber(fds: Sequence[int], numbers: Sequence[int]) -> None:
    aside = [fcntl.fcntl(fd, fcntl.F_DUPFD, max(*fds, *numbers) + 1) for fd in fds]
    for fd in fds:
        os.close(fd)
    for fd, number in zip(aside, numbers, strict=True):
        os.dup2(fd, number)
        os.close(fd)


if __name__ == "__main__":
    _serve(sys.argv[1:])
