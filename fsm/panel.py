"""The button's gestures. A press counts at its first edge, and the bouncing is sat out afterwards."""

from harken.fsm.table import ANY, STAY, Row, Table

BOUNCE_S = 0.03

PANEL = Table(
    states={
        "released": None,
        "closing": BOUNCE_S,
        "pressed": 0.4,
        "held": 30,
        "stuck": None,
        "opening": BOUNCE_S,
        "counting": 0.4,
    },
    rows=[
        Row("released counting", "Down", "closing", "note_edge press"),
        Row("closing", "Timeout", "pressed", when="is_down"),
        Row("closing", "Timeout", "opening"),
        Row("pressed", "Timeout", "held", "hold forget_taps"),
        Row("pressed stuck", "Up", "opening", "note_edge"),
        Row("held", "Up", "opening", "note_edge release"),
        Row("held", "Timeout", "stuck", "release report_stuck"),
        Row("opening", "Timeout", "closing", "press", when="is_down"),
        Row("opening", "Timeout", "counting"),
        # Exactly three, so that neither a double tap nor a child's drumming makes Harken deaf.
        Row("counting", "Timeout", "released", "toggle_mute forget_taps", when="was_triple_tap"),
        Row("counting", "Timeout", "released", "forget_taps"),
        Row(ANY, "Down", STAY, "note_edge"),
        Row(ANY, "Up", STAY, "note_edge"),
        Row(ANY, "Muted", STAY, "note_mute light"),
        Row(ANY, "StateChanged", STAY, "note_state light"),
        Row(ANY, "Attention", STAY, "note_attention light"),
    ],
)
