"""The sound card: opened, watched, and opened again for ever."""

from harken.fsm.table import ANY, STAY, Row, Table

DOWN = "connecting reconnecting"

TRANSPORT = Table(
    # Reconnecting's timeout is the longest that its back-off grows to.
    states={"connecting": 10, "active": 1.2, "reconnecting": 2},
    rows=[
        Row("connecting", "Opened", STAY, "note_connection"),
        Row("connecting", "NotOpened", "reconnecting", "report"),
        # A failed card raises nothing and may claim to be active. Only moving samples count.
        Row("connecting", "Flowing", "active", "announce mix"),
        Row("active", "Flowing", "active", "count_losses"),
        Row("connecting active", "Timeout", "reconnecting", "drop"),
        Row("connecting active", "JobFailed", "reconnecting", "drop"),
        Row("reconnecting", "Timeout", "connecting", "connect"),
        Row("active", "Play", STAY, "play"),
        Row("active", "Passed", STAY, "relay"),
        Row("active", "Cancel", STAY, "silence mix"),
        Row("active", "SetVolume", STAY, "note_volume mix"),
        Row("active", "Attention", STAY, "note_ringing mix"),
        Row(DOWN, "SetVolume", STAY, "note_volume"),
        Row(DOWN, "Attention", STAY, "note_ringing"),
        Row(DOWN, "Play", STAY, "refuse"),
        *(Row(ANY, event) for event in ["Cancel", "Flowing", "Passed", "JobFailed"]),
    ],
)
