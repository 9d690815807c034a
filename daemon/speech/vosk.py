"""Vosk, which spreads its work over the speech and gives partial results."""

import json
from collections.abc import Sequence
from pathlib import Path

import vosk

from harken.daemon.speech.activity import RATE

UNKNOWN = "[unk]"


class Vosk:
    def __init__(self, model: Path, threads: int) -> None:
        vosk.SetLogLevel(-1)
        self._model = vosk.Model(model_path=str(model))
        self.begin()

    def begin(self, phrases: Sequence[str] = ()) -> None:
        # Always a new recognizer: changing a used one's grammar aborts the process.
        # Without UNKNOWN, any sound would be forced into one of the phrases.
        grammar = [json.dumps([*map(str.lower, phrases), UNKNOWN], ensure_ascii=False)] if phrases else []
        self._decoder = vosk.KaldiRecognizer(self._model, RATE, *grammar)
        self._segments: list[str] = []

    def feed(self, pcm: bytes) -> str:
        if self._decoder.AcceptWaveform(pcm):
            self._segments.append(json.loads(self._decoder.Result())["text"])
            return self._text()
        return self._text(json.loads(self._decoder.PartialResult())["partial"])

    def transcript(self) -> str:
        self._segments.append(json.loads(self._decoder.FinalResult())["text"])
        return self._text()

    def _text(self, partial: str = "") -> str:
        return " ".join(word for word in " ".join([*self._segments, partial]).split() if word != UNKNOWN)
