"""Who the person is talking to. Nothing changes until every step of a transfer has succeeded."""

from harken.fsm.table import ANY, STAY, Row, Table

HOOK_S = 5

AGENTS = Table(
    states={"active": None, "preparing": 15, "leaving": HOOK_S, "entering": HOOK_S, "restoring": HOOK_S},
    rows=[
        Row("active", "Transfer", STAY, "refuse_stranger", when="is_to_nobody"),
        Row("active", "Transfer", STAY, "stay", when="is_to_active"),
        # The voice comes first, since it can fail with nothing to undo.
        Row("active", "Transfer", "preparing", "load_voice"),
        Row(ANY, "Transfer", STAY, "refuse_another"),
        Row("preparing", "Prepared", "leaving", "run_exit_hook", when="voice_loaded"),
        Row("preparing", "Prepared", "active", "give_up"),
        Row("preparing", "Timeout", "active", "give_up"),
        Row("preparing", "TurnEnded", "active", when="is_its_turn"),
        Row("leaving", "Hooked", "entering", "run_entry_hook", when="succeeded"),
        Row("entering", "Hooked", "active", "take_over", when="succeeded"),
        # The old agent has left, or half left, so it enters again.
        Row("leaving entering", "Hooked", "restoring", "roll_back", when="is_awaited"),
        Row("leaving entering", "Timeout", "restoring", "roll_back"),
        Row("restoring", "Hooked", "active", "give_up", when="is_awaited"),
        Row("restoring", "Timeout", "active", "give_up"),
        *(Row(ANY, event) for event in ["Hooked", "Prepared", "TurnEnded"]),
    ],
)
