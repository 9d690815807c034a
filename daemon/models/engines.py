"""The table of engines: all that Harken must know of each without importing it.

A recognizer or a voice is added with its class and one entry here. No other code tests an engine's name.
Classes are named as strings, so their libraries are imported only by the process that runs them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harken.config.catalogue import Role, kind_of
from harken.daemon.models import derived, formats, optimised, split_vits


@dataclass(frozen=True, kw_only=True)
class EngineSpec:
    """How an engine's models are recognised, downloaded and prepared."""

    name: str
    """As the catalogue's `engine` gives it."""
    role: Role
    looks_like: str
    """For error messages. `{}` stands for the name."""
    is_model: Callable[[Path], bool]
    """Whether a path on the disk is a whole model."""
    pick_files: Callable[[list[str], str], list[str]]
    """Takes the files under a path in a hub repository, and that path. Gives one model's files, or none."""
    suffix: str = ""
    """Of the file that the engine opens. With none, it opens a folder."""
    converter: str = ""
    """The module that makes a model from a safetensors checkpoint. See `sources.Converter`."""
    prepare: Callable[[Path], object] = lambda model: None
    """Makes the cached files that the first load would otherwise have to make."""

    def main_path(self, path: Path) -> Path:
        """What the engine opens: the one model file in a folder if it wants a file, else `path` itself."""
        files = list(path.glob(f"*{self.suffix}")) if self.suffix else []
        return files[0] if len(files) == 1 else path


@dataclass(frozen=True, kw_only=True)
class RecognizerSpec(EngineSpec):
    """A speech recognizer's entry."""

    role: Role = "speech"
    looks_like: str = "a {} model's folder"
    class_name: str
    """A `stt.recognizer.Recognizer`, which is made from the model's path and `Options`."""
    min_silence_s: float
    """The shortest silence at which to ask for a transcript."""
    redecode_for_partials: bool = False
    """It gives no words as it is fed, but is quick enough to decode the speech so far again and again."""
    obeys_phrases: bool = False
    """Given `listen.phrases`, it hears nothing else."""
    only_checks: bool = False
    """As a second opinion it errs more than the first, so it can confirm words but never replace them."""


@dataclass(frozen=True, kw_only=True)
class VoiceSpec(EngineSpec):
    """A speech synthesizer's entry."""

    role: Role = "voice"
    class_name: str
    """A `tts.voice.Voice`, which is made from the model's path, a number of threads and `steady`."""


ENGINES = (
    RecognizerSpec(
        name="vosk",
        class_name="harken.daemon.stt.engines.vosk:Vosk",
        is_model=formats.has_any("am/final.mdl", "final.mdl"),  # Older models are one flat folder.
        pick_files=formats.all_if_any("am/final.mdl", "final.mdl"),
        min_silence_s=0.19,  # A transcript closes its segment, which must not happen inside a word.
        obeys_phrases=True,
        only_checks=True,
    ),
    RecognizerSpec(
        name="moonshine",
        class_name="harken.daemon.stt.engines.moonshine:Moonshine",
        is_model=formats.has_all("encoder_model.ort", "decoder_model_merged.ort", "tokenizer.bin"),
        pick_files=formats.exactly("encoder_model.ort", "decoder_model_merged.ort", "tokenizer.bin"),
        min_silence_s=0.03,
        redecode_for_partials=True,
    ),
    RecognizerSpec(
        name="whisper",
        class_name="harken.daemon.stt.engines.whisper:Whisper",
        is_model=formats.has_all("model.bin", "vocabulary.json", "mel_filters.npy"),
        pick_files=formats.exactly(
            "config.json",
            "generation_config.json",
            "preprocessor_config.json",
            "tokenizer.json",
            "model.safetensors",
        ),
        converter="harken.daemon.models.whisper",
        prepare=derived.prepare_whisper,
        min_silence_s=0.12,
    ),
    VoiceSpec(
        name="piper",
        class_name="harken.daemon.tts.engines.piper:Piper",
        looks_like="a {} voice's .onnx file, with its .onnx.json beside it",
        is_model=formats.has_json_beside,
        pick_files=formats.onnx_with_json,
        suffix=".onnx",
        prepare=split_vits.split,
    ),
    EngineSpec(
        name="llama.cpp",
        role="llm",
        looks_like="a GGUF file",
        is_model=Path.is_file,
        pick_files=formats.gguf_or_checkpoint,
        suffix=".gguf",
        converter="harken.daemon.models.convert",
    ),
    EngineSpec(
        name="onnx",
        role="meaning",
        looks_like="a folder with an .onnx file and tokenizer.json",
        is_model=formats.has_onnx_and_tokenizer,
        pick_files=formats.onnx_and_tokenizer,
        prepare=optimised.optimised,
    ),
    EngineSpec(
        name="bert",
        role="ranker",
        looks_like="a folder with config.json, tokenizer.json and model.safetensors",
        is_model=formats.has_all("config.json", "tokenizer.json", "model.safetensors"),
        pick_files=formats.exactly("config.json", "tokenizer.json", "model.safetensors"),
        prepare=derived.prepare_ranker,
    ),
    EngineSpec(
        name="libzim",
        role="archive",
        looks_like="a ZIM file",
        is_model=Path.is_file,
        pick_files=lambda listing, within: [name for name in listing if name.endswith(".zim")][:1],
        suffix=".zim",
    ),
)
BY_NAME = {spec.name: spec for spec in ENGINES}
RECOGNIZERS = {spec.name: spec for spec in ENGINES if isinstance(spec, RecognizerSpec)}
VOICES = {spec.name: spec for spec in ENGINES if isinstance(spec, VoiceSpec)}


def for_role(role: Role) -> list[EngineSpec]:
    return [spec for spec in ENGINES if spec.role == kind_of(role)]
