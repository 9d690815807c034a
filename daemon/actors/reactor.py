"""The reactor: turns a request into the words of a reply, and keeps the conversation's history."""

from dataclasses import dataclass

from harken.daemon.actors import session, speaker
from harken.daemon.agent.chat import INSTRUCTIONS, ChatMessage
from harken.daemon.kit import Kit
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.messages import NO_TURN, Cancel, JobFailed, Timeout
from harken.daemon.workers import llm
from harken.fsm.reactor import REACTOR

APOLOGY = "Sorry, I can't answer that just now."
TOO_LONG = "Sorry, that is too long for me."


@dataclass(frozen=True)
class Respond:
    text: str
    certain: bool
    """False for a guess, which `Commit` makes certain or `Cancel` drops."""


@dataclass(frozen=True)
class Commit:
    pass


@dataclass(frozen=True)
class Remember:
    request: str
    reply: str


class Reactor(Actor):
    table = REACTOR
    parts = ("llm",)

    def __init__(self, cell: Cell, kit: Kit) -> None:
        super().__init__(cell)
        self._settings = kit.settings.conversation
        self._llm = self.start_pool(llm.recipe(kit.models["llm"], kit.settings, kit.cores))
        self._instructions = ChatMessage("system", self._settings.instructions or INSTRUCTIONS)
        self._history: tuple[ChatMessage, ...] = ()
        self._can_rewind = False
        self._request = ""
        self._reply = ""
        self._turn = NO_TURN

    def timeout(self) -> float | None:
        return self._settings.forget_after_minutes * 60 if self.state == "idle" else super().timeout()

    def may_start(self, respond: Respond) -> bool:
        return respond.certain or self._can_rewind

    def begin(self, respond: Respond) -> None:
        self._request, self._reply, self._turn = respond.text, "", self.envelope.turn

    def generate(self, _: object) -> None:
        messages = (self._instructions, *self._history, ChatMessage("user", self._request))
        self._llm.submit(llm.Generate(messages, self._settings.reply_tokens))

    def note_first_token(self, _: llm.Piece) -> None:
        self.send(session.Reached("first_token"))

    def relay(self, piece: llm.Piece) -> None:
        self._reply += piece.text
        self.send(speaker.Say(piece.text))

    def conclude(self, _: llm.Generated) -> None:
        self._end("")

    def lost_reply(self, failure: JobFailed) -> bool:
        return isinstance(failure.job, llm.Generate)

    def apologise(self, _: object) -> None:
        self._llm.cancel()
        self._end(f"\n{APOLOGY}")

    def refuse(self, _: llm.Overflowed) -> None:
        self._end(TOO_LONG)

    def cancel(self, _: Cancel) -> None:
        self._llm.cancel()

    def remember(self, exchange: Remember) -> None:
        self._prime(
            *self._history, ChatMessage("user", exchange.request), ChatMessage("assistant", exchange.reply)
        )

    def forget(self, _: Timeout) -> None:
        self._prime()

    def warm_up(self, loaded: llm.Loaded) -> None:
        self._can_rewind = loaded.can_rewind
        self._prime(*self._history)

    def trim(self, trimmed: llm.Trimmed) -> None:
        if self._history[: len(trimmed.dropped)] == trimmed.dropped:
            self._history = self._history[len(trimmed.dropped) :]

    def _end(self, apology: str) -> None:
        self.send(session.Replied((self._reply + apology).strip(), failed=bool(apology)), turn=self._turn)
        self.send(speaker.Say(apology, last=True), turn=self._turn)

    def _prime(self, *history: ChatMessage) -> None:
        self._history = history
        self._llm.submit(llm.Prime(self._instructions, history), turn=NO_TURN)
