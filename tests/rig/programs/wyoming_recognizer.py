"""A recognizer on the Wyoming library's own server: `wyoming_recognizer.py URI`. It prints what it hears."""

import asyncio
import sys
from pathlib import Path

import numpy as np
import soxr
from wyoming.asr import Transcript
from wyoming.audio import AudioChunk, AudioStop
from wyoming.info import AsrProgram, Attribution, Describe, Info
from wyoming.server import AsyncEventHandler, AsyncServer

sys.path.append(str(Path(__file__).parents[3]))
from tests.rig.person import RATE, words_in


class Handler(AsyncEventHandler):
    pcm = b""

    async def handle_event(self, event):
        if Describe.is_type(event.type):
            await self.write_event(
                Info(asr=[AsrProgram("test", Attribution("", ""), True, "", "", [])]).event()
            )
        elif AudioChunk.is_type(event.type):
            self.pcm += event.payload
        elif AudioStop.is_type(event.type):
            samples = soxr.resample(np.frombuffer(self.pcm, np.int16), 16_000, RATE)
            text = words_in(samples) if samples.any() else ""
            print(text, flush=True)
            await self.write_event(Transcript(text).event())
        return True


asyncio.run(AsyncServer.from_uri(sys.argv[1]).run(Handler))
