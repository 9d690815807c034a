import pytest

from harken.daemon.language.en import readback


@pytest.mark.parametrize(
    ("confirmation", "order"),
    [
        ("Switch the fan on?", "switch the fan on"),
        ("Did you say: preheat the printer?", "preheat the printer"),
        ("Did you say: how full is the tank?", 'answer "how full is the tank"'),
        ("Did you say: I collected 2 eggs?", 'act on "I collected 2 eggs"'),
    ],
)
def test_what_is_kept_for_later_can_follow_i_will(confirmation, order):
    assert readback.as_order(confirmation) == order
