from tests.household import DAY, HOUR, MINUTE


def test_a_reminder_is_spoken_without_ringing_or_cutting_in(home):
    assert (
        home.ask("reminder.set", text="call mum", time="13:00") == "I'll remind you at 1 PM today: call mum."
    )
    [notice] = home.wait(HOUR)
    assert (notice.text, notice.rings, notice.priority) == ("Reminder: call mum.", False, "normal")


def test_a_reminder_in_twenty_minutes_ignores_the_wall_clock(home):
    assert home.ask("reminder.set", text="stir", seconds=1200) == "I'll remind you in 20 minutes: stir."
    home.clocks.jump_to("2027-03-01 09:00")
    assert (home.hear(19 * MINUTE), home.hear(MINUTE)) == ([], ["Reminder: stir."])


def test_a_missing_time_is_asked_for(home):
    assert home.question("reminder.set", text="pay rent") == "When should I remind you?"
    assert home.question("reminder.set", text="pay rent", day="2027-02-01") == "At what time?"
    assert "between a second and" in home.refusal("reminder.set", text="pay rent", seconds=0)


def test_in_two_days_at_a_time(home):
    reply = home.ask("reminder.set", text="bins", seconds=2 * DAY, time="08:00")
    assert reply == "I'll remind you at 8 AM on Wednesday: bins."


def test_reminders_repeat_and_are_listed(home):
    home.ask("reminder.set", text="bins", time="19:00", repeat=["tue"])
    home.ask("reminder.set", text="stir", seconds=90)
    assert home.ask("reminder.list") == (
        "You have 2 reminders. At 12:01 PM today: stir. At 7 PM every Tuesday: bins."
    )
    home.hear(90)
    home.clocks.jump_to("2027-01-04 13:00")
    assert home.live(14 * DAY, step=HOUR) == ["Tue 19:00 CET"] * 2


def test_a_reminder_is_cancelled_by_some_of_its_words(home):
    home.ask("reminder.set", text="call the dentist", time="15:00")
    home.ask("reminder.set", text="call mum", time="16:00")
    assert home.question("reminder.cancel", text="call") == "Which reminder: call the dentist or call mum?"
    assert home.refusal("reminder.cancel", text="call dad") == "I can't find that reminder."
    reply = home.ask("reminder.cancel", text="the dentist")
    assert reply == "Cancelled your reminder for 3 PM today: call the dentist."
    assert home.files_holding("dentist") == []


def test_cancel_it_finds_a_reminder_set_by_a_duration(home):
    home.ask("reminder.set", text="stir", seconds=HOUR)
    home.ask("reminder.set", text="stir", seconds=95)
    home.ask("reminder.cancel", **home.subject)
    assert home.live(2 * HOUR) == ["Mon 13:00 CET"]
