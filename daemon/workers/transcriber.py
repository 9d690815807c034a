"""Puts hearing together from the settings. The recognizer's worker and `harken explain` both use it."""

import ctypes
import hashlib
import logging
import pickle
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from threading import Timer

from harken.config import paths
from harken.config.catalogue import Role
from harken.config.errors import HarkenError
from harken.config.schema import Settings
from harken.daemon.agent.tool import ToolSpec
from harken.daemon.models.derived import prepare_whisper
from harken.daemon.models.store import Model
from harken.daemon.speech.hearing import Hearing
from harken.daemon.speech.opinions import is_quiet
from harken.daemon.speech.recognizer import ENGINES, Options, Reading, Recognizer
from harken.daemon.speech.sounds import Sounds
from harken.daemon.speech.vocabulary import Expectation, Vocabulary
from harken.daemon.workers.loading import loading

log = logging.getLogger(__name__)

KEPT_S, KEPT_IN_QUIET_S = 60, 2
"""How long the second recognizer stays in memory. In a quiet room the next turn is unlikely to need it."""
SOURCES = (
    "config/english/*.toml",
    "daemon/skills/places.*",
    "daemon/speech/*.py",
    "daemon/understanding/*.py",
)


def open_hearing(
    settings: Settings,
    models: Mapping[Role, Model],
    specs: Sequence[ToolSpec],
    cancelled: Callable[[], bool] = bool,
) -> Hearing:
    options = Options(settings.models.threads, settings.language, settings.listen.phrases, cancelled)
    # With a list of phrases, nothing else may be heard.
    listed = options.phrases and models["speech"].engine == "vosk"
    second = (
        SecondOpinion(models["second_opinion"], options)
        if "second_opinion" in models and not listed
        else None
    )
    vocabulary = _vocabulary(specs, settings.language)
    _prepare(models["speech"])
    return Hearing(_load(models["speech"], options), second, vocabulary, Sounds(settings.language))


class SecondOpinion:
    """Loads its recognizer when it is asked, so that clear speech costs no memory and no start-up time."""

    def __init__(self, model: Model, options: Options) -> None:
        self._model, self._options = model, options
        self._recognizer: Recognizer | None = None
        self._timer = Timer(KEPT_S, self.unload)
        self._reported = False
        with suppress(HarkenError):  # It is reported if the recognizer is ever wanted.
            _prepare(model)

    def __call__(self, pcm: bytes, expectation: Expectation, heard: Sequence[str]) -> list[Reading] | None:
        if self._options.cancelled():
            return None
        self._timer.cancel()
        try:
            self._recognizer = recognizer = self._recognizer or _load(self._model, self._options)
        except HarkenError as error:
            if not self._reported:
                log.warning("Hearing without a second opinion. %s", error)
            self._reported = True
            return None
        try:
            recognizer.begin()
            recognizer.feed(pcm)
            return recognizer.readings(expectation, heard)
        finally:
            self._timer = Timer(KEPT_IN_QUIET_S if is_quiet(pcm) else KEPT_S, self.unload)
            self._timer.daemon = True
            self._timer.start()

    def unload(self) -> None:
        self._recognizer = None
        ctypes.CDLL(None).malloc_trim(0)  # Or glibc would keep the pages.


def _prepare(model: Model) -> None:
    """Does now what would make the first load slow."""
    if model.engine == "whisper":
        with loading(model):
            prepare_whisper(model.path)


def _load(model: Model, options: Options) -> Recognizer:
    with loading(model):
        return ENGINES[model.engine].load(model.path, options)


def _vocabulary(specs: Sequence[ToolSpec], language: str) -> Vocabulary:
    """Kept on the disk, as making it takes longer than loading the recognizer."""
    package = Path(str(files("harken")))
    sources = [file.read_bytes() for pattern in SOURCES for file in sorted(package.glob(pattern))]
    digest = hashlib.sha256(b"\0".join([repr((tuple(specs), language)).encode(), *sources])).digest()
    file = paths.cache_dir() / "vocabulary"
    with suppress(OSError):
        kept = file.read_bytes()
        if kept[:32] == hashlib.sha256(digest + kept[32:]).digest():
            vocabulary: Vocabulary = pickle.loads(kept[32:])
            return vocabulary

    from harken.daemon.understanding import subjects  # hassil is slow to import.

    vocabulary = subjects.vocabulary(specs, language)
    data = pickle.dumps(vocabulary)
    with suppress(OSError):  # One that is half written fails its checksum, and is made again.
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(hashlib.sha256(digest + data).digest() + data)
    return vocabulary
