"""Builds a `Transcriber` from the settings, for the recognizer's worker and for `harken explain`."""

import ctypes
import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from threading import Timer

from harken.config import paths
from harken.config.catalogue import Role
from harken.config.errors import HarkenError
from harken.config.schema import Settings
from harken.daemon.models import store
from harken.daemon.models.engines import RECOGNIZERS
from harken.daemon.models.fingerprint import fingerprint
from harken.daemon.models.loading import loading
from harken.daemon.models.store import Model
from harken.daemon.runtime import kept
from harken.daemon.runtime.apart import call_apart
from harken.daemon.stt.bias.library_names import names_for
from harken.daemon.stt.bias.phonetic_match import PhoneticMatcher
from harken.daemon.stt.bias.vocabulary import ContextBias, Vocabulary
from harken.daemon.stt.recognizer import Options, Recognizer, load_recognizer
from harken.daemon.stt.transcriber import Transcriber
from harken.daemon.stt.utterance import Hypothesis
from harken.daemon.tools.tool import ToolSpec

log = logging.getLogger(__name__)

LEAST_KEPT_S, KEPT_PER_LOAD = 2, 20
"""The second recognizer stays in memory for this many times as long as it took to load."""
STRETCH_BYTES = 8000
"""A quarter of a second. An engine that works as it is fed can be stopped between two."""
SOURCES = ("config/locales", "daemon/language", "daemon/nlu", "daemon/stt", "daemon/tools")
"""The code and data that the cached vocabulary is made from, besides the tools' own specs."""


def open_transcriber(
    settings: Settings,
    models: Mapping[Role, Model],
    specs: Sequence[ToolSpec],
    cancelled: Callable[[], bool] = bool,
) -> Transcriber:
    options = Options(settings.models.threads, settings.language, settings.listen.phrases, cancelled)
    engine = RECOGNIZERS.get(models["speech"].engine)
    listed = options.phrases and engine and engine.obeys_phrases  # Then nothing else may be heard.
    other = models.get("second_opinion", models["speech"])
    second = None if listed or other.path == models["speech"].path else SecondOpinion(other, options)
    only_checks = other.engine in RECOGNIZERS and RECOGNIZERS[other.engine].only_checks
    vocabulary = _vocabulary(specs, settings.language)
    _prepare(models["speech"])
    first, phonetic = load_recognizer(models["speech"], options), PhoneticMatcher(settings.language)
    names = partial(names_for, paths.cache_dir())
    return Transcriber(first, second, vocabulary, phonetic, names_for=names, second_only_checks=only_checks)


class SecondOpinion:
    """The slower recognizer, which is asked when the first is in doubt.

    It is in memory only around the utterances that may need it.
    """

    def __init__(self, model: Model, options: Options) -> None:
        self._model, self._options = model, options
        self._recognizer: Recognizer | None = None
        self._kept_s: float = LEAST_KEPT_S
        self._timer = Timer(self._kept_s, self.unload)
        self._reported = False
        with suppress(HarkenError):  # It is reported if the recognizer is ever wanted.
            _prepare(model)

    def expect(self) -> None:
        with self._loaded():
            pass

    def __call__(self, pcm: bytes, bias: ContextBias, heard: Sequence[str]) -> list[Hypothesis] | None:
        if self._options.cancelled():
            return None
        with self._loaded() as recognizer:
            if not recognizer:
                return None
            recognizer.begin()
            for start in range(0, len(pcm), STRETCH_BYTES):
                if self._options.cancelled():
                    return None
                recognizer.feed(pcm[start : start + STRETCH_BYTES])
            return recognizer.hypotheses(bias, heard)

    @contextmanager
    def _loaded(self) -> Iterator[Recognizer | None]:
        self._timer.cancel()
        self._recognizer = recognizer = self._recognizer or self._load()
        try:
            yield recognizer
        finally:
            self._timer = Timer(self._kept_s, self.unload)
            self._timer.daemon = True
            self._timer.start()

    def _load(self) -> Recognizer | None:
        began = time.monotonic()
        try:
            recognizer = load_recognizer(self._model, self._options)
        except HarkenError as error:
            if not self._reported:
                log.warning("Hearing without a second opinion. %s", error)
            self._reported = True
            return None
        self._kept_s = max(LEAST_KEPT_S, KEPT_PER_LOAD * (time.monotonic() - began))
        return recognizer

    def unload(self) -> None:
        self._recognizer = None
        ctypes.CDLL(None).malloc_trim(0)  # Or glibc would keep the pages.


def _prepare(model: Model) -> None:
    """Does now what would make the first load slow."""
    with loading(model):
        store.prepare(model)


def _vocabulary(specs: Sequence[ToolSpec], language: str) -> Vocabulary:
    """Kept on the disk, as making it takes longer than loading the recognizer."""
    make: Callable[[], Vocabulary] = partial(
        call_apart, "harken.daemon.stt.bias.domains:vocabulary", tuple(specs), language
    )
    return kept.made("vocabulary", repr((tuple(specs), language, fingerprint(*SOURCES))), make)
