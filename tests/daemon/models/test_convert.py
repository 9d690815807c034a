"""A tiny checkpoint. The language model's tests show that a real one comes out right."""

import json

import gguf
import numpy as np
import pytest

from harken.config.errors import HarkenError
from harken.daemon.models import store

CONFIG = {
    "model_type": "llama",
    "num_hidden_layers": 1,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "hidden_size": 32,
    "intermediate_size": 32,
    "max_position_embeddings": 64,
    "rms_norm_eps": 1e-5,
    "rope_theta": 10000,
    "vocab_size": 1500,
    "bos_token_id": 0,
    "eos_token_id": 0,
}
TOKENIZER = {
    "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
    "model": {"vocab": {"a": 1, "b": 2, "ab": 3}, "merges": [["a", "b"]]},
    "added_tokens": [{"id": 0, "content": "<end>", "special": True}],
}
random = np.random.default_rng(0)
TENSORS = {
    "model.embed_tokens.weight": random.uniform(-1, 1, (1500, 32)),
    "model.layers.0.self_attn.k_proj.weight": random.uniform(-1, 1, (16, 32)),
    "model.norm.weight": random.uniform(-1, 1, 32),
}


def bfloat16_safetensors(tensors):
    header, data = {"__metadata__": {}}, b""
    for name, values in tensors.items():
        raw = (values.astype("<f4").view("<u4") >> 16).astype("<u2").tobytes()
        header[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": [len(data), len(data + raw)]}
        data += raw
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def convert(site, tensors=TENSORS, **changes):
    small = {"config": CONFIG | changes, "tokenizer": TOKENIZER, "tokenizer_config": {"chat_template": "t"}}
    files = {f"{name}.json": json.dumps(content).encode() for name, content in small.items()}
    site.publish("a/tiny", files | {"model.safetensors": bfloat16_safetensors(tensors)})
    return store.fetch(store.locate("llm", "a/tiny"))


def test_the_weights_survive_and_the_download_does_not(site, tmp_path):
    reader = gguf.GGUFReader(convert(site).path)
    got = {tensor.name: gguf.dequantize(tensor.data, tensor.tensor_type) for tensor in reader.tensors}
    embedding, keys, norm = TENSORS.values()
    interleaved = [0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15]
    np.testing.assert_allclose(got["token_embd.weight"], embedding, atol=0.01)
    np.testing.assert_allclose(got["blk.0.attn_k.weight"], keys[interleaved], atol=0.01)
    np.testing.assert_allclose(got["output_norm.weight"], norm, atol=0.01)
    assert not list(tmp_path.rglob("*.safetensors"))


@pytest.mark.parametrize("change", [{"model_type": "qwen3"}, {"rope_scaling": {"factor": 8}}])
def test_another_architecture_is_refused_before_its_weights_are_downloaded(site, change):
    with pytest.raises(HarkenError, match="to a GGUF file"):
        convert(site, **change)
    assert ("model.safetensors", 0) not in site.gets


def test_an_unknown_tensor_is_refused(site):
    with pytest.raises(HarkenError, match="Cannot convert"):
        convert(site, {"model.mystery.weight": np.zeros((32, 32))})
