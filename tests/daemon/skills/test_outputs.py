from gpiozero.pins.mock import MockFactory

from tests.household import Household

FAN = {"name": "Fan", "pin": 5, "max_on_seconds": 600}


def test_there_are_no_output_tools_without_outputs(home):
    assert not [name for name in home.toolbox.tools if name.startswith("output.")]


def test_an_output_is_switched_and_read(tmp_path):
    pins = MockFactory()
    home = Household(tmp_path, pins, outputs=[FAN])
    assert home.ask("output.get") == "The fan is off."
    assert home.ask("output.set", name="fan", on=True) == "The fan is on. It goes off in 10 minutes."
    assert pins.pin(5).state
    assert home.ask("output.set", name="fan", on=True) == "The fan is already on."
    assert "name" in home.refusal("output.set", name="saw", on=True)
    home.context.close()


def test_without_gpio_nothing_is_claimed_to_be_on(tmp_path):
    home = Household(tmp_path, outputs=[FAN])
    assert home.refusal("output.set", name="fan", on=True) == "I can't reach the pin for the fan."


def test_confirm_always_still_lets_it_be_switched_off_unasked(tmp_path):
    spec = Household(tmp_path, outputs=[FAN | {"confirm": "always"}]).toolbox.tools["output.set"].spec
    assert (spec.confirm, spec.harmless) == ("always", {"on": False})
