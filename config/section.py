"""The base of every table in the configuration file."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Immutable, refuses unknown keys, and takes each key's description from its docstring."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        allow_inf_nan=False,
        defer_build=True,
    )
