"""Who has the floor, and where a turn begins and ends."""

from harken.fsm.table import ANY, STAY, Row, Table

SESSION = Table(
    # Other actors keep their own, shorter time. These timeouts are for when one of them fails to.
    states={"idle": None, "listening": 45, "guessing": 10, "thinking": 45, "speaking": 60},
    rows=[
        # A press always wins: it ends whatever is under way, and listens.
        Row(ANY, "Pressed", "listening", "interrupt"),
        Row("listening guessing", "Held", "listening", "hold"),
        Row("listening guessing", "Released", STAY, "release"),
        Row("idle listening", "Speech", "listening"),
        # Guess early: the reply is prepared at the first hint of silence, but not played.
        Row("listening", "Guess", "guessing", "guess"),
        Row("guessing", "Speech", "listening", "discard"),
        # Commit late: only now may anything be heard or changed.
        Row("guessing", "Commit", "thinking", "commit"),
        Row("listening guessing", "Nothing", "idle", "give_up"),
        Row("listening guessing", "Deaf", "thinking", "apologise"),
        # A typed request waits its turn.
        Row(ANY, "Typed", STAY, "queue"),
        Row("idle", "Next", "thinking", "take_typed", when="any_typed"),
        Row("guessing thinking speaking", "Reached", STAY, "mark"),
        Row("guessing thinking speaking", "Replied", STAY, "note_reply"),
        Row("thinking speaking", "Sounding", "speaking", "note_sounding"),
        # The turn ends with its last sample, not with the model's last word.
        Row("thinking speaking", "Finished", "idle", "finish"),
        Row("listening guessing thinking speaking", "Timeout", "idle", "time_out"),
        Row(ANY, "Abandon", "idle", "abandon"),
        # What was already on its way when the floor changed hands.
        *(Row(ANY, event) for event in ["Held", "Released", "Speech", "Guess", "Commit", "Nothing", "Deaf"]),
        Row(ANY, "Next"),
    ],
)
