"""ONNX sessions that share a small computer politely."""

from pathlib import Path

import onnxruntime


def open_session(model: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Otherwise its threads spin after each run, on the cores that the next stage needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # The arena never shrinks, and one long sentence grows it by 180 MiB.
    options.enable_cpu_mem_arena = False
    # The further levels double the loading time and gain nothing on these models.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
