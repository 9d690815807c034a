"""Whisper on CTranslate2: slower than Moonshine, steadier in noise, and not only for English."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import ctranslate2
import numpy as np

from harken.config.errors import HarkenError
from harken.daemon.speech.activity import RATE
from harken.daemon.speech.endpoint import is_question
from harken.daemon.speech.recognizer import Options, Reading
from harken.daemon.speech.vocabulary import Expectation
from harken.daemon.speech.whole import Audio, WholeUtterance, most_tokens
from harken.daemon.speech.words import words_of

SHORTEST_WINDOW_S = 10
"""It was trained on 30 s, which takes five times as long. On 6 s it repeats itself."""
LONGEST = 28 * RATE
FFT, HOP = 400, 160
PROMPT_TOKENS = 160
WIDTH = 5
NO_SPEECH, NO_FIT = 0.15, -2.3
"""Given noise, it reads out its prompt. It then both suspects as much and finds that nothing fits well."""

# Tokens spell their bytes with printable characters, as GPT-2's do.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_LETTERS = {byte: byte for byte in _PRINTABLE}
_LETTERS |= {byte: 256 + index for index, byte in enumerate(sorted(set(range(256)) - set(_PRINTABLE)))}
_BYTES = {letter: byte for byte, letter in _LETTERS.items()}


class Whisper(WholeUtterance):
    def __init__(self, model: Path, options: Options) -> None:
        super().__init__()
        self._options = options
        self._model = ctranslate2.models.Whisper(
            str(model), compute_type="int8", intra_threads=options.threads
        )
        self._filters = np.load(model / "mel_filters.npy")
        tokens = json.loads((model / "vocabulary.json").read_bytes())
        self._ranks: dict[str, int] = {token: rank for rank, token in enumerate(tokens)}
        language = f"<|{options.language}|>"
        if language not in (self._ranks if self._model.is_multilingual else ["<|en|>"]):
            raise HarkenError(
                f"The Whisper model at {model} does not know the language {options.language!r}. "
                "Set `language` to a code such as de, fr or es."
            )
        task = [language, "<|transcribe|>"] if self._model.is_multilingual else []
        self._start = ["<|startoftranscript|>", *task, "<|notimestamps|>"]

    def _read(self, audio: Audio, expectation: Expectation, heard: str) -> list[Reading]:
        if audio.size > LONGEST:
            halves = [
                each for half in np.array_split(audio, 2) for each in self._read(half, expectation, heard)[:1]
            ]
            return [Reading(" ".join(each.text for each in halves), sum(each.fit for each in halves))]
        encoded = self._model.encode(ctranslate2.StorageView.from_array(self._features(audio)))
        if self._options.cancelled():
            return []
        prompt = [*self._prompt(expectation, heard), *self._start]
        most = most_tokens(audio) * (1 if self._options.language == "en" else 3)
        [result] = self._model.generate(
            encoded,
            [prompt],
            beam_size=WIDTH,
            num_hypotheses=WIDTH,
            length_penalty=0,
            # CTranslate2 writes at most half of this, and at most what the prompt leaves.
            max_length=min(448, max(2 * most, len(prompt) + most)),
            return_scores=True,
            return_no_speech_prob=True,
        )
        if result.no_speech_prob > NO_SPEECH and max(result.scores) < NO_FIT:
            return []
        texts = (_once(_decode(tokens)) for tokens in result.sequences)
        return [Reading(text, fit) for text, fit in zip(texts, result.scores, strict=True)]

    def _features(self, audio: Audio) -> Audio:
        seconds = max(SHORTEST_WINDOW_S, math.ceil(audio.size / RATE) + 2)
        padded = np.pad(np.pad(audio, (0, FFT)), (FFT // 2, 0), "reflect")
        frames = np.lib.stride_tricks.sliding_window_view(padded, FFT)[::HOP]
        power = np.abs(np.fft.rfft(frames * np.hanning(FFT + 1)[:-1].astype(np.float32))) ** 2
        mel = np.log10(np.maximum(self._filters @ power.T, 1e-10))
        floor = mel.max() - 8
        silence = ((0, 0), (0, seconds * RATE // HOP - len(frames)))
        features = np.pad(np.maximum(mel, floor), silence, constant_values=floor) / 4 + 1
        return np.ascontiguousarray(features[None], np.float32)

    def _prompt(self, expectation: Expectation, heard: str) -> list[str]:
        """Whisper takes it for what was said just before, and so expects more of the same."""
        tokens: list[str] = []
        for hint in reversed(expectation.hints(heard)):
            words = re.findall(r" ?\w+| ?[^\w\s]+", _as_written(hint, is_term=hint in expectation.terms))
            more = [token for word in words for token in self._encode(word)]
            if len(tokens) + len(more) > PROMPT_TOKENS:
                break
            tokens[:0] = more
        return ["<|startofprev|>", *tokens] if tokens else []

    def _encode(self, word: str) -> Iterator[str]:
        """Byte pairs, merged in the order of their ranks. `tokenizers` takes longer to load than Whisper."""
        parts = list(word.encode().decode("latin-1").translate(_LETTERS))
        while pairs := [
            (self._ranks[a + b], i) for i, (a, b) in enumerate(pairwise(parts)) if a + b in self._ranks
        ]:
            _, index = min(pairs)
            parts[index : index + 2] = [parts[index] + parts[index + 1]]
        yield from parts


def _decode(tokens: Sequence[str]) -> str:
    text = "".join(token for token in tokens if not token.startswith("<|"))
    return text.translate(_BYTES).encode("latin-1").decode(errors="ignore").strip()


def _as_written(hint: str, *, is_term: bool) -> str:
    """Whisper copies the punctuation of its prompt, and full stops after terms would break up sentences."""
    if is_term:
        return f" {hint},"
    sentence = re.sub(r"\bi\b", "I", hint[:1].upper() + hint[1:])
    return f" {sentence}{'?' if is_question(hint) else '.'}"


def _once(text: str) -> str:
    """In a short window, Whisper is apt to say a sentence again, or the end of it."""
    first, *others = re.split(r"(?<=[.?!]) ", text)
    kept = [first]
    for sentence in others:
        if not set(words_of(sentence)) <= set(words_of(kept[-1])):
            kept.append(sentence)
    return " ".join(kept)
