"""Who has the floor, and where a turn begins and ends."""

from harken.fsm.table import ANY, STAY, Row, Table

PERSON = "listening hearing guessing"
HARKEN = "granting thinking speaking"

SESSION = Table(
    # Other actors keep their own, shorter time. These timeouts are for when one of them fails to.
    states={
        "idle": None,
        "listening": 15,
        "hearing": 45,
        "guessing": 10,
        "granting": 5,
        "thinking": 330,
        "speaking": 330,
    },
    rows=[
        # A press always wins: it ends whatever is under way, and listens.
        Row(ANY, "Pressed", "listening", "interrupt invite"),
        Row(PERSON, "Held", "hearing", "discard hold"),
        Row(PERSON, "Released", STAY, "release"),
        Row("idle listening hearing", "Speech", "hearing"),
        # Guess early: the reply is prepared at the first hint of silence, but not played.
        Row("hearing", "Guess", "guessing", "guess"),
        Row("guessing", "Speech", "hearing", "discard"),
        # Commit late: only now may anything be heard or changed.
        Row("guessing", "Commit", "granting", "postpone grant_notifier", when="is_urgent"),
        Row("guessing", "Commit", "thinking", "commit take_floor"),
        Row(PERSON, "Nothing", "idle", "discard lapse rest"),
        Row(PERSON, "Deaf", "thinking", "discard apologise take_floor"),
        Row("guessing thinking speaking", "Understood", STAY, "note_decision"),
        Row("guessing thinking speaking", "Reached", STAY, "mark"),
        Row("guessing thinking speaking", "Replied", STAY, "note_reply"),
        Row("thinking speaking", "Sounding", "speaking", "note_sounding look_ahead"),
        # The turn ends with its last sample, not with the model's last word.
        Row("thinking speaking", "Finished", "listening", "finish invite", when="asked_a_question"),
        Row("thinking speaking", "Finished", "idle", "finish rest"),
        # Notices and typed requests wait for the floor, and never get it while the person speaks.
        Row(HARKEN, "Typed", "idle", "interrupt lapse queue rest", when="says_stop"),
        Row(ANY, "Typed", STAY, "queue look_ahead"),
        Row(ANY, "Waiting", STAY, "note_waiting look_ahead"),
        Row("idle", "Next", "granting", "grant_notifier", when="notice_waits"),
        Row("idle listening", "Next", "thinking", "take_queued take_floor", when="request_waits"),
        # Not while thinking: that would drop a request before its tool had run.
        Row("speaking", "Next", "granting", "displace grant_notifier", when="is_urgent"),
        Row("granting", "Announce", "thinking", "announce take_floor"),
        Row("granting", "Declined", "idle", "discard rest"),
        Row("granting", "Speech", "hearing", "displace"),
        Row("idle", "Attention", STAY, "note_attention rest", when="ringing_changed"),
        Row(ANY, "Attention", STAY, "note_attention"),
        Row(f"{PERSON} {HARKEN}", "Timeout", "idle", "time_out lapse rest"),
        Row(ANY, "Abandon", "idle", "displace lapse rest"),
        # What was already on its way when the floor changed hands.
        *(Row(ANY, event) for event in ["Held", "Released", "Speech", "Guess", "Commit", "Nothing", "Deaf"]),
        Row(ANY, "Next"),
    ],
)
