"""Reads the tensors of a safetensors file."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}


@dataclass(frozen=True)
class Tensor:
    """One tensor in a safetensors file, which is read only on demand."""

    name: str
    shape: tuple[int, ...]
    dtype: str
    file: Path
    offset: int

    def rows(self, start: int, stop: int) -> NDArray[np.float32]:
        dtype, width = np.dtype(STORED_AS[self.dtype]), math.prod(self.shape[1:])
        count = (min(stop, self.shape[0]) - start) * width
        values = np.fromfile(self.file, dtype, count, offset=self.offset + start * width * dtype.itemsize)
        if self.dtype == "BF16":  # The top half of a float32.
            values = (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32, copy=False).reshape(-1, *self.shape[1:])


def tensors_in(file: Path) -> Iterator[Tensor]:
    """Reads the header itself, since the safetensors library cannot give numpy a bfloat16 tensor."""
    with file.open("rb") as stream:
        length = int.from_bytes(stream.read(8), "little")
        header = json.loads(stream.read(min(length, file.stat().st_size)))
    header.pop("__metadata__", None)
    for name, info in header.items():
        yield Tensor(name, tuple(info["shape"]), info["dtype"], file, 8 + length + info["data_offsets"][0])
