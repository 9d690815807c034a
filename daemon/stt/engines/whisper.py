"""The Whisper recognizer: slower than Moonshine, steadier in noise, and not only for English."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from harken.config.errors import HarkenError
from harken.daemon.audio.activity import RATE
from harken.daemon.language import endpoint, transcripts
from harken.daemon.models.derived import prepare_whisper
from harken.daemon.models.onnx import open_session
from harken.daemon.stt.bias import beam
from harken.daemon.stt.bias.vocabulary import ContextBias
from harken.daemon.stt.engines.whisper_tokens import Tokens
from harken.daemon.stt.engines.whole import Audio, WholeUtterance, most_tokens
from harken.daemon.stt.recognizer import Options
from harken.daemon.stt.utterance import Hypothesis

WINDOW, MOST_ROWS = 800, 1500
"""In rows of 20 ms. It was trained on 30 s, and repeats itself if the sound is not followed by silence."""
SILENT_ROWS, DENSE_ROWS = 40, 8
"""So few rows stand for all of that silence, which would otherwise be most of the work."""
MARGIN = 20
"""Frames of silence that are read with the sound."""
LONGEST = 28 * RATE
FFT, HOP = 400, 160
PROMPT_TOKENS = 150
MOST_TOKENS = 448
HIDDEN = -1e4
NO_SPEECH, NO_FIT = 0.15, -2.3
"""Given noise, it reads out its prompt. It then both suspects as much and finds that nothing fits well."""


class Whisper(WholeUtterance):
    """A `Recognizer` for Whisper's models, which is biased by its prompt and by the beam search."""

    def __init__(self, model: Path, options: Options) -> None:
        super().__init__()
        self._options = options
        self._tokens = Tokens(model)
        self._filters = np.load(model / "mel_filters.npy")
        language = f"<|{options.language}|>"
        if language not in (self._tokens.ranks if self._tokens.are_multilingual else ["<|en|>"]):
            raise HarkenError(
                f"The Whisper model at {model} does not know the language {options.language!r}. "
                "Set `language` to a code such as de, fr or es."
            )
        task = [language, "<|transcribe|>"] if self._tokens.are_multilingual else []
        self._start = [
            self._tokens.ranks[each] for each in ("<|startoftranscript|>", *task, "<|notimestamps|>")
        ]
        graphs = prepare_whisper(model, read_all=False)
        self._encoder = open_session(graphs / "encoder.onnx", options.threads)
        self._decoder = open_session(graphs / "decoder.onnx", options.threads)

    def _read(self, audio: Audio, bias: ContextBias, heard: Sequence[str]) -> list[Hypothesis]:
        if audio.size <= LONGEST:
            return self._read_window(audio, bias, heard, bias.preamble.text)
        first, *others = np.array_split(audio, math.ceil(audio.size / LONGEST))
        parts = self._read_window(first, bias, (), bias.preamble.text)[:1]
        parts += [each for window in others for each in self._read_window(window, bias, (), "")[:1]]
        return [Hypothesis(" ".join(each.text for each in parts), sum(each.fit for each in parts))]

    def _read_window(
        self, audio: Audio, bias: ContextBias, heard: Sequence[str], preamble: str
    ) -> list[Hypothesis]:
        names = [port.name for port in self._encoder.get_outputs()]
        mel = self._features(audio)
        frames = _thinned(mel.shape[2] // 2 - 1)
        sound = dict(zip(names, self._encoder.run(None, {"mel": mel} | frames), strict=True))
        prompt = [*self._prompt(bias, heard), *self._start, *self._tokens.encode(f" {preamble}")]
        decoding = WhisperDecoding(self._decoder, self._tokens, sound, frames["emphasis"], prompt)
        most = min(
            most_tokens(audio) * (1 if self._options.language == "en" else 3), MOST_TOKENS - len(prompt)
        )
        hypotheses = beam.search(decoding, bias, most, heard, self._options.cancelled)
        if decoding.no_speech > NO_SPEECH and all(each.fit < NO_FIT for each in hypotheses):
            return []
        return hypotheses

    def _features(self, audio: Audio) -> Audio:
        padded = np.pad(np.pad(audio, (0, FFT)), (FFT // 2, 0), "reflect")
        frames = np.lib.stride_tricks.sliding_window_view(padded, FFT)[::HOP]
        power = np.abs(np.fft.rfft(frames * np.hanning(FFT + 1)[:-1].astype(np.float32))) ** 2
        mel = np.log10(np.maximum(self._filters @ power.T, 1e-10))
        floor = mel.max() - 8
        silence = ((0, 0), (0, MARGIN + len(frames) % 2))
        features = np.pad(np.maximum(mel, floor), silence, constant_values=floor) / 4 + 1
        return np.ascontiguousarray(features[None], np.float32)

    def _prompt(self, bias: ContextBias, heard: Sequence[str]) -> list[int]:
        """Whisper takes it for what was said just before, and so expects more of the same."""
        tokens: list[int] = []
        for hint in reversed([*bias.hints("".join(heard[:1])), *bias.examples(heard)]):
            more = self._tokens.encode(_as_written(hint, is_term=hint in bias.terms))
            if len(tokens) + len(more) > PROMPT_TOKENS:
                break
            tokens[:0] = more
        return [self._tokens.ranks["<|startofprev|>"], *tokens] if tokens else []


class WhisperDecoding:
    """The decoder at work on one utterance. All paths share its cache, and a mask keeps them apart."""

    reach = beam.Reach(width=5, margin=6, branches=20, unheard=10)

    def __init__(
        self,
        decoder: InferenceSession,
        tokens: Tokens,
        sound: dict[str, Audio],
        emphasis: Audio,
        prompt: list[int],
    ) -> None:
        self._decoder, self._tokens, self._sound, self._prompt = decoder, tokens, sound, prompt
        self.start, self.end, self.piece = prompt[-1], tokens.end, tokens.piece
        self.no_speech, self._emphasis = 0.0, emphasis
        self._past = {name.replace("sound", "past"): keys[:, :, :0] for name, keys in sound.items()}
        self._masks = np.zeros((1, 0), np.float32)
        self._position = 0

    def step(self, parents: Sequence[int], tokens: Sequence[int]) -> NDArray[np.float32]:
        if self._position:
            mask = np.hstack([self._masks[parents], np.where(np.eye(len(tokens)), 0, HIDDEN)])
            logits = self._run(tokens, np.full(len(tokens), self._position), mask, range(len(tokens)))
        else:
            logits = self._read_prompt()
        logits[:, self._tokens.never] = HIDDEN
        return logits[:, : self.end + 1]

    def _read_prompt(self) -> NDArray[np.float32]:
        size, opening = len(self._prompt), self._prompt.index(self._tokens.ranks["<|startoftranscript|>"])
        mask = np.triu(np.full((size, size), HIDDEN), 1)
        logits = self._run(self._prompt, np.arange(size), mask, [size - 1, opening])
        self.no_speech = math.exp(logits[1, self._tokens.no_speech] - np.logaddexp.reduce(logits[1]))
        if self.start > self.end:  # It has said nothing yet.
            logits[0, self._tokens.never_first] = HIDDEN
        return logits[:1]

    def _run(
        self, tokens: Sequence[int], positions: NDArray[np.intp], mask: NDArray[Any], rows: Sequence[int]
    ) -> NDArray[np.float32]:
        inputs = {"tokens": np.array([tokens]), "positions": positions, "rows": np.array(rows)}
        inputs |= {"mask": mask.astype(np.float32), "emphasis": self._emphasis} | self._sound | self._past
        *present, [logits] = self._decoder.run(None, inputs)
        self._past = dict(zip(self._past, present, strict=True))
        self._masks, self._position = mask[list(rows)], int(positions[-1]) + 1
        return np.asarray(logits)


def _as_written(hint: str, *, is_term: bool) -> str:
    """Whisper copies the punctuation of its prompt, and full stops after terms would break up sentences."""
    if is_term:
        return f" {hint},"
    return f" {transcripts.capitalised(hint)}{'?' if endpoint.opens_with_asking_word(hint) else '.'}"


def _thinned(heard: int) -> dict[str, NDArray[Any]]:
    """The encoder's inputs for `heard` rows of sound, the last of which is silent, and the silence after.

    That silence is sampled ever more sparsely, and each sample counts for the rows around it.
    """
    length = min(max(WINDOW, heard + 2 * SILENT_ROWS), MOST_ROWS) - heard
    edges = np.geomspace(DENSE_ROWS, DENSE_ROWS + length, SILENT_ROWS + 1).round().astype(int) - DENSE_ROWS
    edges = np.append(np.arange(heard), heard + np.unique(edges))
    positions = (edges[:-1] + edges[1:] - 1) // 2
    emphasis = np.log(np.diff(edges), dtype=np.float32)
    return {"rows": positions.clip(max=heard - 1), "positions": positions, "emphasis": emphasis}
