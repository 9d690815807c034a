"""The voice and the recognizer on Wyoming servers. Each gives None when the device must do the work."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

import numpy as np
import soxr
from numpy.typing import NDArray
from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioChunkConverter, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import Event, Eventable, async_read_event, async_write_event
from wyoming.info import Describe, Info
from wyoming.tts import Synthesize, SynthesizeVoice

from harken.config.links import WyomingServer
from harken.daemon.links import faults
from harken.daemon.links.link import Link, LinkDown
from harken.daemon.speech.activity import RATE
from harken.hardware.tape import SAMPLE_BYTES

T = TypeVar("T")

MOST_BYTES = 8 << 20
LONGEST_CHUNK_S = 60
LONGEST_TRANSCRIPT = 2000
GAIN = 0.7
"""Servers level their speech to full scale, which is louder than the device's own voice."""
RATES = range(8000, 96_001)


class WyomingLink(Link):
    def __init__(self, settings: WyomingServer, role: Literal["voice", "speech"]) -> None:
        super().__init__(faults.Server(f"{role} link", f"The {role} server", settings.url, f"links.{role}"))
        self._settings = settings

    async def _describe(self) -> Info:
        return Info.from_event(await self._answer([Describe()], Info.is_type))

    async def _answer(self, request: Iterable[Eventable], is_answer: Callable[[str], bool]) -> Event:
        return (await self._exchange(request, is_answer))[-1]

    async def _exchange(self, request: Iterable[Eventable], is_last: Callable[[str], bool]) -> list[Event]:
        """On a connection of its own, so that no late answer meets a new request."""
        address, loop, reader = urlsplit(self._settings.url), asyncio.get_running_loop(), _LimitedReader()
        transport, protocol = await loop.create_connection(
            lambda: asyncio.StreamReaderProtocol(reader), str(address.hostname), address.port or 0
        )
        writer = asyncio.StreamWriter(transport, protocol, reader, loop)
        try:
            for each in request:
                await async_write_event(each.event(), writer)
            events: list[Event] = []
            while not (events and is_last(events[-1].type)):
                if (event := await async_read_event(reader)) is None:
                    raise faults.Fault(
                        faults.HUNG_UP if reader.at_eof() else "does not speak Wyoming. Check {table}.url"
                    )
                if Error.is_type(event.type):
                    raise faults.Fault("reported an error. See its log")
                events.append(event)
            return events
        finally:
            transport.abort()

    def _try(self, request: Callable[[], Coroutine[Any, Any, T]], cancelled: Callable[[], bool]) -> T | None:
        async def once() -> AsyncGenerator[T, None]:
            yield await asyncio.wait_for(request(), self._settings.timeout_seconds)

        with suppress(LinkDown):
            return next(iter([*self.stream(once, cancelled)]), None)
        return None


class VoiceLink(WyomingLink):
    def __init__(self, settings: WyomingServer) -> None:
        super().__init__(settings, "voice")

    async def probe(self) -> None:
        if not (await self._describe()).tts:
            raise faults.Fault("offers no voice. Check {table}.url")
        try:
            await self._synthesize("Hello.", RATE)  # Also makes it load the voice.
        except faults.Fault:
            raise faults.Fault("cannot speak. Check {table}.model, and see its log") from None

    def speak(self, text: str, rate: int, cancelled: Callable[[], bool]) -> NDArray[np.float32] | None:
        if not any(map(str.isalnum, text)):
            return None  # A server would send no sound, which counts as a fault.
        return self._try(lambda: self._synthesize(text, rate), cancelled)

    async def _synthesize(self, text: str, rate: int) -> NDArray[np.float32]:
        voice = SynthesizeVoice(self._settings.model) if self._settings.model else None
        events = await self._exchange([Synthesize(text, voice)], AudioStop.is_type)
        chunks = [AudioChunk.from_event(event) for event in events if AudioChunk.is_type(event.type)]
        if not chunks or chunks[0].rate not in RATES:
            raise faults.Fault("sent no sound that can be played")
        to_mono = AudioChunkConverter(width=SAMPLE_BYTES, channels=1)
        pcm = b"".join(to_mono.convert(chunk).audio for chunk in chunks)
        samples = np.frombuffer(pcm, np.int16)[: LONGEST_CHUNK_S * chunks[0].rate].astype(np.float32) / 32_768
        resampled: NDArray[np.float32] = soxr.resample(samples * GAIN, chunks[0].rate, rate)
        return resampled


class SpeechLink(WyomingLink):
    def __init__(self, settings: WyomingServer) -> None:
        super().__init__(settings, "speech")

    async def probe(self) -> None:
        if not (await self._describe()).asr:
            raise faults.Fault("offers no recognizer. Check {table}.url")
        await self._transcribe(bytes(RATE // 4 * SAMPLE_BYTES))  # Also makes it load the model.

    def transcribe(self, pcm: bytes, language: str, cancelled: Callable[[], bool]) -> str | None:
        return self._try(lambda: self._transcribe(pcm, language), cancelled)

    async def _transcribe(self, pcm: bytes, language: str = "en") -> str:
        second = RATE * SAMPLE_BYTES
        request = [
            Transcribe(self._settings.model or None, language=language),
            AudioStart(RATE, SAMPLE_BYTES, 1),
            *(AudioChunk(RATE, SAMPLE_BYTES, 1, pcm[at : at + second]) for at in range(0, len(pcm), second)),
            AudioStop(),
        ]
        text = Transcript.from_event(await self._answer(request, Transcript.is_type)).text
        if len(text) > LONGEST_TRANSCRIPT:
            raise faults.Fault(faults.TOO_LARGE)
        return " ".join(text.split())


class _LimitedReader(asyncio.StreamReader):
    """The library would wait for as many bytes as a header announces."""

    _received = 0

    def feed_data(self, data: Any) -> None:
        self._received += len(data)
        if self._received > MOST_BYTES:
            self.set_exception(faults.Fault(faults.TOO_LARGE))
        else:
            super().feed_data(data)
