"""The yardstick: Pipecat with its default turn-taking, on Harken's own model files.

`make bench` runs it in an environment of its own, as `pipecat_agent.py MODEL.gguf VOICE.onnx`.
"""

import asyncio
import os
import socket
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import httpx
import moonshine_voice
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators import llm_context, llm_response_universal
from pipecat.services.moonshine.stt import MoonshineSTTService
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.piper.tts import PiperTTSService
from pipecat.transports.local import audio
from pipecat.workers.runner import WorkerRunner

INSTRUCTIONS = [{"role": "system", "content": "You are a voice assistant. Answer in one short sentence."}]


class Recognizer(MoonshineSTTService):
    """Pipecat would download the model. This is the copy that Harken uses."""

    def _load(self):
        folder = files(moonshine_voice) / "assets/tiny-en"
        return moonshine_voice.Transcriber(str(folder), moonshine_voice.ModelArch.TINY)


def start_language_model(gguf):
    """Returns the server's address once its cache holds the instructions."""
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        host, port = placeholder.getsockname()
    cores = len(os.sched_getaffinity(0))
    options = {"model": gguf, "host": host, "port": port, "n_threads": cores, "n_threads_batch": cores}
    options |= {"n_ctx": 2048, "logits_all": False, "verbose": False}
    subprocess.Popen([sys.executable, "-m", "llama_cpp.server", *(f"--{k}={v}" for k, v in options.items())])
    address = f"http://{host}:{port}/v1"
    with httpx.Client(transport=httpx.HTTPTransport(retries=8), timeout=120) as client:
        client.post(f"{address}/chat/completions", json={"messages": INSTRUCTIONS, "max_tokens": 1})
    return address


async def converse(address, voice):
    card = audio.LocalAudioTransport(
        audio.LocalAudioTransportParams(audio_in_enabled=True, audio_out_enabled=True)
    )
    turns = llm_response_universal.LLMContextAggregatorPair(
        llm_context.LLMContext(INSTRUCTIONS),
        user_params=llm_response_universal.LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer()),
    )
    greedy = OpenAILLMService.Settings(model="default", temperature=0, max_tokens=120)
    stages = [
        card.input(),
        Recognizer(),
        turns.user(),
        OpenAILLMService(base_url=address, api_key="unused", settings=greedy),
        PiperTTSService(download_dir=voice.parent, settings=PiperTTSService.Settings(voice=voice.stem)),
        card.output(),
        turns.assistant(),
    ]
    worker = PipelineWorker(Pipeline(stages), params=PipelineParams(audio_out_sample_rate=22_050))
    worker.event_handler("on_pipeline_started")(lambda *_: print("pipecat ready", flush=True))
    runner = WorkerRunner()
    await runner.add_workers(worker)
    await runner.run()


if __name__ == "__main__":
    asyncio.run(converse(start_language_model(sys.argv[1]), Path(sys.argv[2])))
