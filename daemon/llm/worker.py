"""The language model's process."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from harken.config.schema import Settings
from harken.daemon.knowledge.claims import Claim, Witness, witnesses_for
from harken.daemon.language import prompts
from harken.daemon.llm.background import BackgroundPrompt, BackgroundWriter
from harken.daemon.llm.chat import ChatMessage, Prompt, Recall, Recalled, TooLong
from harken.daemon.llm.endings import in_whole_sentences
from harken.daemon.llm.threads import WORKER_ENV
from harken.daemon.models.loading import loading
from harken.daemon.models.store import Model
from harken.daemon.net.optional import OptionalLink
from harken.daemon.nlu.decision import Strength
from harken.daemon.runtime.cores import Cores
from harken.daemon.runtime.messages import Health
from harken.daemon.runtime.port import Port
from harken.daemon.runtime.worker import WorkerSpec
from harken.daemon.tts.chunker import Chunker

if TYPE_CHECKING:
    from harken.daemon.llm.closed_book import ClosedBook
    from harken.daemon.llm.openai import LlmLink

SERVER_PARTS = ("llm link", "tool-calling link")
"""A fault of either keeps the server from running the tool loop."""
LINK = OptionalLink("llm", "harken.daemon.llm.openai:LlmLink")


@dataclass(frozen=True)
class Loaded:
    can_rewind: bool


@dataclass(frozen=True)
class Prime:
    """Reads the conversation so far into the cache, while nobody is waiting."""

    instructions: ChatMessage
    history: tuple[ChatMessage, ...]


@dataclass(frozen=True)
class Preview:
    """Reads a request that is still being spoken, in case those are all of its words."""

    prompt: Prompt | Recall | None
    """None only ends the one before, whose words were not the request's."""


@dataclass(frozen=True)
class Trimmed:
    """These oldest messages no longer fit."""

    dropped: tuple[ChatMessage, ...]


@dataclass(frozen=True)
class Piece:
    text: str


@dataclass(frozen=True)
class EndOdds:
    """How likely it is that the request's words are whole. It is zero while the model is reading them."""

    odds: float


@dataclass(frozen=True)
class Generated:
    pass


@dataclass(frozen=True)
class Overflowed:
    """The request alone is more than the context holds."""


def worker_spec(model: Model, settings: Settings, cores: Cores) -> WorkerSpec:
    load = partial(LlmWorker, model, settings, cores)
    return WorkerSpec("llm", load, timeout_s=20, niceness=1, fds=cores.fds, env=WORKER_ENV)


class LlmWorker:
    def __init__(self, model: Model, settings: Settings, cores: Cores, port: Port) -> None:
        from harken.daemon.llm.model import LanguageModel

        models, context_tokens = settings.models, settings.conversation.context_tokens
        with loading(model):
            self._llm = LanguageModel(model.path, models.threads, context_tokens, models.gpu_layers)
        self._answers_facts = bool(witnesses_for(settings))
        self._books: dict[Witness, ClosedBook] = {}
        self._second: LanguageModel | None = None
        self._background = BackgroundWriter(port, cores.give_way)
        self._link: LlmLink | None = LINK.start(port.announce, settings.links.llm)
        self._cores = cores
        self._port = port
        if models.gpu_layers:
            port.announce(Health("GPU", self._llm.gpu_problem))
        port.announce(Loaded(self._llm.can_rewind))

    def work(self, job: Prime | Preview | Prompt | Recall | BackgroundPrompt) -> None:
        if isinstance(job, Prime):
            self._prime(job)
        elif isinstance(job, Preview):
            self._preview(job.prompt)
        elif isinstance(job, Prompt):
            self._reply(job)
        elif isinstance(job, Recall):
            self._recall(job)
        elif job.prompt:
            self._run_background(job.number, job.prompt)
        elif not job.keep:
            self._second = None
            self._background.forget()

    def _run_background(self, number: int, prompt: Prompt) -> None:
        stop = self._background.must_stop

        def here(*, resumable: bool) -> Iterator[str]:
            self._second = self._second or self._llm.fork()
            return self._second.reply(
                prompt.messages, prompt.max_tokens, stop, grammar=prompt.grammar, resumable=resumable
            )

        if self._link and prompt.strength is Strength.SERVER:
            there = partial(self._link.reply, prompt, stop, partial(here, resumable=False))
            self._background.write(number, there, resumable=False)
        else:
            self._background.write(number, partial(here, resumable=True))

    def _is_cancelled(self) -> bool:
        """llama.cpp asks all through a batch, which on a small board can outlast the owner's patience."""
        self._port.pulse()
        return self._port.cancelled()

    def _reply(self, job: Prompt) -> None:
        chunker = Chunker()  # The speaker's twin, which tells when the voice is about to have work.
        cancelled = self._is_cancelled
        here = partial(
            self._llm.reply,
            job.messages,
            job.max_tokens,
            cancelled,
            grammar=job.grammar,
            weigh=self._weigh if job.spoken else None,
        )
        try:
            is_remote = job.spoken or job.strength is Strength.SERVER
            pieces = self._link.reply(job, cancelled, here) if self._link and is_remote else here()
            for text in in_whole_sentences(pieces, job.max_tokens) if job.spoken else pieces:
                if text:
                    self._port.send(Piece(text))
                else:
                    self._port.pulse()
                self._cores.give_way(expecting=job.spoken and bool(chunker.feed(text)))
        except TooLong:
            self._port.send(Overflowed())
        else:
            self._port.send(Generated())

    def _recall(self, job: Recall) -> None:
        claim: Claim | None
        if job.witness is Witness.SERVER:
            claim = self._link.recall(job.question, self._is_cancelled) if self._link else Claim()
        else:
            weigh = self._weigh if job.witness is Witness.QUICK else None
            claim = self._book(job.witness).answer(job.question, self._is_cancelled, weigh)
        if claim:
            self._port.send(Recalled(claim))

    def _book(self, witness: Witness) -> "ClosedBook":
        if witness not in self._books:
            self._books[witness] = self._llm.closed_book(in_sentences=witness is Witness.SENTENCE)
        return self._books[witness]

    def _preview(self, prompt: Prompt | Recall | None) -> None:
        def is_outdated() -> bool:
            self._cores.give_way()  # To the transcript that will tell whether this guess was right.
            return self._is_cancelled() or (self._port.is_wanted() and self._port.newest != prompt)

        if not prompt or (self._link and self._link.is_up):
            return
        if isinstance(prompt, Recall):
            self._book(prompt.witness).preview(prompt.question, is_outdated)
        else:
            for _ in self._llm.preview(prompt.messages, prompt.max_tokens, is_outdated):
                self._port.pulse()

    def _weigh(self, odds: float) -> None:
        self._port.send(EndOdds(odds))

    def _prime(self, job: Prime) -> None:
        messages = (job.instructions, *job.history)
        if surplus := self._llm.surplus(messages):
            self._port.send(Trimmed(job.history[:surplus]))
        if self._link and self._link.is_up:
            return  # The next request would only wait behind this.

        def is_in_the_way() -> bool:
            """A question of fact has no use for the conversation."""
            self._cores.give_way()
            newest = self._port.newest
            asked = newest.prompt if isinstance(newest, Preview) else newest
            return self._is_cancelled() or (self._port.is_wanted() and isinstance(asked, Recall))

        for witness in (Witness.QUICK, Witness.SENTENCE) if self._answers_facts else ():
            self._book(witness).prime(self._is_cancelled)
        if job.instructions.text == prompts.INSTRUCTIONS:  # An owner's may be private.
            self._llm.begin_with(job.instructions, is_in_the_way)
        for _ in self._llm.prime(messages, is_in_the_way):
            self._port.pulse()
