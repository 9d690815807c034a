import pytest

from tests.household import DAY, HOUR, MINUTE

WEEKDAYS = ["mon", "tue", "wed", "thu", "fri"]


@pytest.mark.parametrize(
    ("args", "confirmation"),
    [
        ({"time": "07:00"}, "Alarm set for 7 AM tomorrow."),
        ({"time": "00:00"}, "Alarm set for 12 AM tomorrow."),
        ({"time": "12:00"}, "Alarm set for 12 PM tomorrow."),
        ({"time": "18:45", "name": "gym"}, "Gym alarm set for 6:45 PM today."),
        ({"time": "07:00", "day": "2027-01-08"}, "Alarm set for 7 AM on Friday."),
        ({"time": "07:00", "day": "2028-05-03"}, "Alarm set for 7 AM on Wednesday, May 3rd, 2028."),
        ({"time": "06:30", "repeat": WEEKDAYS[::-1]}, "Alarm set for 6:30 AM every weekday."),
        (
            {"time": "09:00", "repeat": ["sat", "sun"], "day": "2027-01-11"},
            "Alarm set for 9 AM every weekend, starting on Saturday, January 16th.",
        ),
    ],
)
def test_the_confirmation_says_what_was_understood_and_cancel_it_undoes_it(home, args, confirmation):
    assert home.ask("alarm.set", **args) == confirmation
    home.ask("alarm.cancel", **home.subject)
    assert home.ask("alarm.list") == "You have no alarms."


@pytest.mark.parametrize(
    ("day", "reason"),
    [
        ("2027-01-04", "7 AM today has already passed."),
        ("0001-01-01", "has already passed."),
        ("2027-02-31", "day"),
        ("9999-12-31", "I can only plan 10 years ahead."),
    ],
)
def test_an_impossible_day_is_refused(home, day, reason):
    assert reason in home.refusal("alarm.set", time="07:00", day=day)


def test_a_weekday_alarm_rests_at_the_weekend(home):
    home.ask("alarm.set", time="07:00", repeat=WEEKDAYS)
    assert home.live(7 * DAY, step=HOUR) == [
        f"{day} 07:00 CET" for day in ("Tue", "Wed", "Thu", "Fri", "Mon")
    ]


def test_the_same_alarm_twice_is_one_alarm(home):
    home.ask("alarm.set", time="07:00")
    home.ask("alarm.set", time="07:00")
    assert home.hear(19 * HOUR) == ["This is your 7 AM alarm."]


def test_alarms_are_listed_in_all_or_for_a_day(home):
    home.ask("alarm.set", time="06:30", repeat=WEEKDAYS)
    home.ask("alarm.set", time="09:00", day="2027-01-09", name="market")
    assert (
        home.ask("alarm.list") == "You have 2 alarms: 6:30 AM every weekday and market at 9 AM on Saturday."
    )
    assert home.ask("alarm.list", day="2027-01-07") == "You have 1 alarm on Thursday: 6:30 AM."
    assert home.ask("alarm.list", day="2027-01-10") == "You have no alarms on Sunday."


def test_it_asks_which_alarm_by_what_tells_them_apart(home):
    home.ask("alarm.set", time="07:00")
    home.ask("alarm.set", time="07:00", repeat=["sat", "sun"])
    home.ask("alarm.set", time="20:00")
    assert home.question("alarm.cancel") == "Which alarm: 8 PM or 7 AM?"
    assert home.question("alarm.cancel", time="07:00") == "Which alarm: tomorrow or every weekend?"
    assert home.ask("alarm.cancel", time="08:00") == "Cancelled your alarm for 8 PM today."
    assert home.refusal("alarm.cancel", time="09:00") == "I can't find that alarm."
    assert home.ask("alarm.cancel", every=True) == "Cancelled your 2 alarms."


def test_cancelling_one_day_of_a_repeating_alarm_keeps_the_others(home):
    home.ask("alarm.set", time="07:00", repeat=WEEKDAYS)
    reply = home.ask("alarm.cancel", day="2027-01-05")
    assert reply == "Your 7 AM alarm won't ring tomorrow. Its other days are still set."
    home.ask("alarm.cancel", day="2027-01-07")
    assert home.live(4 * DAY, step=HOUR) == ["Wed 07:00 CET", "Fri 07:00 CET"]


def test_turning_off_a_ringing_alarm_keeps_tomorrows(home):
    home.ask("alarm.set", time="13:00", repeat=WEEKDAYS)
    home.wait(HOUR)
    assert home.ask("alarm.cancel") == "Stopped your alarm."
    assert home.live(DAY, step=HOUR) == ["Tue 13:00 CET"]


@pytest.mark.parametrize("acknowledged", [None, True, False])
def test_snooze_works_during_the_ring_and_soon_after(home, acknowledged):
    home.ask("alarm.set", time="13:00", name="nap")
    [ring] = home.wait(HOUR)
    if acknowledged is not None:
        home.notices.delivered(ring, acknowledged)
    assert home.ask("alarm.snooze") == "Snoozing for 9 minutes."
    assert home.notices.missed() == []
    assert home.ask("alarm.list") == "You have 1 alarm: nap snoozed until 1:09 PM."
    assert home.live(HOUR, step=MINUTE) == ["Mon 13:09 CET"]


def test_there_is_nothing_to_snooze_long_after_a_ring(home):
    home.ask("alarm.set", time="13:00")
    home.hear(HOUR)
    home.wait(11 * MINUTE)
    assert home.refusal("alarm.snooze") == "No alarm is ringing."
