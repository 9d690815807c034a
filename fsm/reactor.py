"""One request at a time, from its words to the words of the reply."""

from harken.fsm.table import ANY, STAY, Row, Table

RUNNING = "deferring thinking generating"

REACTOR = Table(
    # Idle's timeout is a setting: after it, the conversation is over.
    states={"idle": 300, "deferring": 15, "thinking": 40, "generating": 15},
    rows=[
        # A model that cannot rewind its cache would pay dearly for a wrong guess.
        Row("idle", "Respond", "thinking", "begin generate", when="may_start"),
        Row("idle", "Respond", "deferring", "begin"),
        Row("deferring", "Commit", "thinking", "generate"),
        Row("thinking", "Piece", "generating", "relay note_first_token"),
        Row("generating", "Piece", "generating", "relay"),
        Row("generating", "Generated", "idle", "conclude"),
        Row("thinking", "Generated", "idle", "apologise"),
        Row("thinking", "Overflowed", "idle", "refuse"),
        Row("thinking generating", "JobFailed", "idle", "apologise", when="lost_reply"),
        Row(RUNNING, "Timeout", "idle", "apologise"),
        Row(RUNNING, "Cancel", "idle", "cancel"),
        Row("idle", "Timeout", STAY, "forget"),
        Row(ANY, "Remember", STAY, "remember"),
        Row(ANY, "Loaded", STAY, "warm_up"),
        Row(ANY, "Trimmed", STAY, "trim"),
        *(Row(ANY, event) for event in ["Cancel", "Commit", "JobFailed"]),
    ],
)
