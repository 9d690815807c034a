"""Someone who relies on Harken: asks it things, has it keep things, and notices what goes wrong."""

import json
import re
import socket
import time
from contextlib import contextmanager, suppress
from threading import Thread

import psutil

from harken.daemon.language.replies import say
from harken.fsm.session import HARKEN
from tests.rig import privacy
from tests.rig.home import stamps
from tests.rig.person import speech
from tests.rig.waiting import wait_for

PATIENCE_S = 60
WAKE_WORD = "Hey Jarvis."
QUESTION, SUBJECT = "Who wrote Hamlet?", "hamlet"
"""It takes the ear, the recognizer, the understanding, the quick model and the voice, but no reasoner."""
SMALL_TALK = "Why is Mars red?"
PASSING_WORDS = (SUBJECT, "Shakespeare", "Mars red")
"""They were said but never asked to be kept, so they may be nowhere."""
REQUESTS = {
    "Add {} to my attic list.": "Added",
    "Set a timer for six days called {}.": "timer set",
    "Set an alarm called {} for 7 am on March 3, {year}.": "alarm set",
    "Remind me to buy {} at 9 am on March 3, {year}.": "I'll remind",
    "Remember that the {} is in the attic.": "I'll remember",
}
MOST_OF_A_KIND = 40
AT_REST = {
    "stage": ["running"],
    "transport": ["active"],
    "session": ["idle", "follow_up"],
    "listener": ["asleep", "waiting"],
    "reactor": ["idle"],
    "inference": ["free"],
    "librarian": ["idle"],
    "router": ["idle"],
    "speaker": ["idle"],
    "player": ["stopped"],
    "notifier": ["open"],
    "panel": ["released", "stuck"],
    "agents": ["active"],
}
HEARING = {"ear", "audio", "sound card"}


class Owner:
    def __init__(self, appliance, random):
        self._home = appliance
        self._random = random
        self._before = stamps(appliance.folder)
        self._question, self._small_talk = speech(WAKE_WORD, QUESTION), speech(WAKE_WORD, SMALL_TALK)
        self.times_misheard = 0
        self._words = []
        self._call("ask", text="Set an alarm for 3 am every day.")  # For the clock to jump over.
        self._confirmed = {}
        """Each word, with the line in which it was first seen saved."""

    @property
    def things_confirmed(self):
        return len(self._confirmed)

    # What Harken is doing when the fault comes

    def keep_busy(self):
        scene = self._random.choice(["idle", "replying", "replying", "hearing", "thinking"])
        if scene == "replying":
            with self._watching() as events, self._home.harken.connect() as connection:
                connection.sendall(json.dumps({"command": "ask", "text": SMALL_TALK}).encode() + b"\n")
                wait_for(lambda: _find(events, "StateChanged", state="generating"), "a reply")
        elif scene != "idle":
            share = 0.9 if scene == "hearing" else 1
            self._home.room.say(self._small_talk[: int(share * len(self._small_talk))])
        time.sleep(self._random.uniform(0, 0.3))
        return scene

    def ask(self, text):
        self._hush()
        return self._call("ask", text=text).get("reply", "")

    def make_up_a_word(self):
        return "".join(self._random.choice(each) for each in ["zvk", "aou", "rlm", "bgd", "aeiou", "kpt"] * 2)

    def entrust(self):
        """Asks it to keep one more thing. Gives whether it said that it had."""
        word = self.make_up_a_word()
        request, confirmation = list(REQUESTS.items())[len(self._words) % len(REQUESTS)]
        if len(self._words) >= MOST_OF_A_KIND * len(REQUESTS):
            request, confirmation = "Add {} to my " + f"{word[:2]}x list.", "Added"
        self._words.append(word)
        reply = self.ask(request.format(word, year=time.gmtime().tm_year + 3))
        if is_confirmed := confirmation in reply:
            self._confirmed[word] = word
        return is_confirmed

    @contextmanager
    def expecting_a_notice(self, label):
        with self._watching() as events:
            yield
            wait_for(lambda: _find(events, "Notified", label=label), "to be told", PATIENCE_S)

    # What must hold afterwards. Each raises if it does not.

    def hear_an_answer(self):
        """Asks aloud until the question is heard right and answered. Gives the moment of the first answer.

        An answer to a misheard question counts, once the next shows that the hearing itself is sound.
        """
        deadline, answered_at = time.monotonic() + PATIENCE_S, None
        while time.monotonic() < deadline:
            wait_for(self._can_hear, "it to be able to hear", PATIENCE_S)
            with self._watching() as events:
                self._home.room.say(self._question)
                heard, began = self._await_answer(events)
            if began and SUBJECT in heard.lower():
                return answered_at or began
            print(f"Asking again: it heard {heard!r}, and {'answered' if began else 'did not answer'}")
            answered_at = began
            self.times_misheard += bool(began)
        raise AssertionError("It does not answer")

    def check_that_it_speaks_unasked(self):
        rings = self._random.random() < 0.15
        with self._watching() as events:
            if rings:
                self._hush()
                self._call("ask", text="Set a timer for one second.")
                self._hush()
                wait_for(lambda: _find(events, "Attention", ringing=True), "a timer to ring")
            else:
                self._call("notify", text="Post.", priority="high")
                turn = wait_for(lambda: _find(events, "Said", text="Post."), "a notice")["turn"]
                wait_for(lambda: _sounding(events, turn), "its sound")
            self._home.room.wait_for_sound(self._home.room.now())
        self._call("ask", text="stop")

    def check_that_nothing_is_lost(self):
        assert self.entrust(), "It cannot save"
        saved = {word: line for line in self._home.pull("saved") for word in line.split()}
        lost = [word for word, line in self._confirmed.items() if line not in saved.get(word, "")]
        self._confirmed = {word: saved[word] for word in self._confirmed if word not in lost}
        assert not lost, f"{len(lost)} confirmed things are lost or changed"

    def check_that_nothing_is_stuck(self, since):
        def restless():
            states = self._states()
            return {name: states[name] for name, resting in AT_REST.items() if states[name] not in resting}

        try:
            self._hush()
            wait_for(lambda: not restless(), "rest", patience=10)
        except AssertionError:
            raise AssertionError(f"Stuck: {restless()}") from None
        wait_for(lambda: self._home.fed_at > since, "every actor to answer the roll call", patience=10)

    def check_that_nothing_is_orphaned(self):
        def are_all_in_use():
            workers = [psutil.Process(pid) for pid in self._home.workers().values() if pid]
            daemon = psutil.Process(self._home.harken.process.pid)
            in_use = {daemon, *workers, *(each.parent() for each in workers)}
            return {*self._home.processes(), *daemon.children(recursive=True)} == in_use

        wait_for(are_all_in_use, "stray processes to end", patience=5)

    def check_the_log(self, start):
        pattern = r"^.* failed with (?!Injected).*|^Exception in thread.*|^.*Dead letter.* refused.*"
        assert not (found := re.findall(pattern, self._home.log[start:], re.M)), found[0]

    def find_leaks(self):
        home = self._home
        now = stamps(home.folder) | stamps(home.disk.outside)
        files = {str(path): path.read_bytes() for path in now if now[path] != self._before.get(path)}
        yield from privacy.in_files(files, PASSING_WORDS)
        yield from privacy.in_files({"output.txt": home.log.encode()}, [*PASSING_WORDS, *self._words])
        yield from privacy.in_sockets(home.harken.process.pid)
        yield from privacy.for_another_user(home.folder / "harken" / "control.sock")

    def _call(self, command, **arguments):
        return self._home.harken.call(command, **arguments)

    def _hush(self):
        """Says "stop" until it has nothing more to say."""

        def is_quiet():
            states = self._states()
            if states["session"] == "speaking":
                self._call("ask", text="stop")
            return states["session"] not in HARKEN.split() and states["notifier"] == "open"

        wait_for(is_quiet, "it to fall quiet", PATIENCE_S)

    def _states(self):
        return {each["name"]: each["state"] for each in self._call("status")["actors"]}

    def _can_hear(self):
        """The other workers need only be on their way, since a job waits for one that is loading."""
        with suppress(OSError, ValueError, KeyError, psutil.Error):
            pids, states = self._home.workers().values(), self._states()
            problems = self._call("status")["problems"].items()
            return (
                states["stage"] != "starting"
                and states["transport"] == "active"
                and all(pid and psutil.Process(pid).status() not in ("stopped", "zombie") for pid in pids)
                and all(part not in HEARING and "being replaced" in text for part, text in problems)
                and self._home.room.is_recorded()
            )

    def _await_answer(self, events):
        """What it heard, and the moment of the answer's first sound if there was one."""

        def since_waking():
            woken = _find(events, "StateChanged", state="listening")
            return events[events.index(woken) :] if woken else []

        def answer():
            heard = _find(since_waking(), "Heard", final=True)
            said = heard and _find(events, "Said", turn=heard["turn"])
            return said and say("turn.no_answer") not in said["text"] and _sounding(events, heard["turn"])

        def is_over():
            if not (later := since_waking()):
                return time.monotonic() > asked + 1
            return any(_find(later, "StateChanged", actor="session", state=s) for s in AT_REST["session"])

        asked = time.monotonic()
        wait_for(lambda: answer() or is_over(), "the answer", PATIENCE_S)
        if began := answer():
            self._home.room.wait_for_sound(began["position"])
        return (_find(since_waking(), "Heard", final=True) or {"text": ""})["text"], began and began["time"]

    @contextmanager
    def _watching(self):
        """Afresh each time, since a watch ends with the gateway."""

        def read():
            with suppress(OSError, ValueError):
                for line in connection.makefile():
                    events.append(
                        json.loads(line) | {"time": time.monotonic(), "position": self._home.room.now()}
                    )

        events = []
        with self._home.harken.connect() as connection:
            connection.sendall(b'{"command": "watch"}\n')
            Thread(target=read, daemon=True).start()
            wait_for(lambda: events, "the watch to begin")
            try:
                yield events
            finally:
                connection.shutdown(socket.SHUT_RDWR)


def _find(events, kind, **fields):
    return next((each for each in events if ({"event": kind} | fields).items() <= each.items()), None)


def _sounding(events, turn):
    return _find(events, "StateChanged", actor="session", state="speaking", turn=turn)
