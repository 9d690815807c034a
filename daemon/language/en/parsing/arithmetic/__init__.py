"""Spoken arithmetic."""

from harken.daemon.language.en.parsing.arithmetic.sums import (
    as_a_gas_mark,
    expressions,
    going_on,
    unit_for_the_result,
)

__all__ = ["as_a_gas_mark", "expressions", "going_on", "unit_for_the_result"]
