from tests.household import MINUTE, Household


def test_status_names_what_is_wrong(home):
    assert home.ask("system.status") == "Everything is working. The volume is 70 percent."
    home.device.faults = ["My voice is restarting."]
    home.clocks.system_zone = None
    assert home.ask("system.status").startswith("My voice is restarting. I don't know your time zone.")


def test_repeat_and_stop_reach_the_device(home):
    assert home.ask("system.repeat") == "I haven't said anything yet."
    home.device.said = "It's 12 PM."
    assert home.ask("system.repeat") == "It's 12 PM."
    assert (home.ask("system.stop"), home.device.stops) == ("", 1)


def test_help_includes_what_the_household_added(tmp_path):
    command = {"name": "tea", "examples": ["[please] (brew|make) {tea} tea"], "choices": {"tea": ["green"]}}
    home = Household(tmp_path, commands=[command | {"say": "OK."}], outputs=[{"name": "fan", "pin": 5}])
    assert home.ask("system.help").endswith("I can switch the fan. You can also say: brew green tea.")


def test_asking_what_was_missed_changes_nothing_until_it_was_heard(home):
    assert home.ask("system.missed") == "You haven't missed anything."
    home.ask("timer.start", seconds=MINUTE, name="tea")
    home.hear(MINUTE, acknowledged=False)
    reply = home.ask("system.missed")
    assert reply == home.ask("system.missed") == "You missed your tea timer at 12:01 PM today."
    home.notices.offer_missed(just_said=reply)
    assert home.notices.missed() == home.wait() == []
