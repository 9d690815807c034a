"""Background agents and hooks. They run on threads of their own, so no row waits for one."""

from harken.fsm.table import STAY, Row, Table

ONLY_OBSERVED = ["Heard", "Said", "TurnEnded", "ToolRan", "Notified", "ActorFailed"]

HOST = Table(
    states={"stopped": None, "running": None},
    rows=[
        Row("stopped", "Begin", "running", "start_agents"),
        Row("running", "Tick", STAY, "tick"),
        Row("running", "Transferred", STAY, "observe tell_of_transfer"),
        Row("running", "Health", STAY, "observe follow_card"),
        *(Row("running", event, STAY, "observe") for event in ONLY_OBSERVED),
    ],
)
