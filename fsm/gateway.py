"""The control socket: commands in, answers and live events out."""

from harken.fsm.table import STAY, Row, Table

GATEWAY = Table(
    states={"serving": None},
    rows=[
        Row("serving", "Ask", STAY, "ask"),
        Row("serving", "Answer", STAY, "answer"),
        Row("serving", "Press", STAY, "press"),
        Row("serving", "Lift", STAY, "lift"),
        Row("serving", "Mute", STAY, "mute"),
        Row("serving", "Notify", STAY, "notify"),
        Row("serving", "Tell", STAY, "notify"),
        Row("serving", "Status", STAY, "report"),
        Row("serving", "Watch", STAY, "add_watcher"),
        Row("serving", "Health", STAY, "note_health"),
        Row("serving", "TurnEnded", STAY, "note_turn broadcast"),
        *(
            Row("serving", event, STAY, "broadcast")
            for event in [
                "StateChanged",
                "Heard",
                "Said",
                "ToolRan",
                "Transferred",
                "Notified",
                "Attention",
                "Muted",
            ]
        ),
    ],
)
