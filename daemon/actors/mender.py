"""The mender: fetches a model that is missing or damaged, and returns the database to a mended disk."""

import logging
import math
from dataclasses import dataclass

from harken.config.errors import HarkenError
from harken.daemon.kit import Kit
from harken.daemon.models import store
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.messages import Health, LoadFailed, Reload, Timeout
from harken.fsm.mender import MENDER

FIRST_CHECK_S, CHECK_EVERY_S = 3600, 86_400
"""A model with a wrong byte in its weights still loads, so every byte is read now and then."""
FIRST_PAUSE_S, LAST_PAUSE_S = 1, 900
SAVE_AGAIN_S = 5


@dataclass(frozen=True)
class Review:
    pass


@dataclass(frozen=True)
class Checked:
    role: str
    replaced: bool = False
    problem: str = ""


@dataclass(frozen=True)
class Saved:
    """An attempt is over, whether or not it worked."""


@dataclass
class Charge:
    model: store.Model
    due: float
    not_before: float = 0
    pause_s: float = FIRST_PAUSE_S
    stamp: object = None
    """What its files looked like when it would not load. None while it loads."""


class Mender(Actor):
    table = MENDER
    subscriptions = (LoadFailed, Health)

    def __init__(self, cell: Cell, kit: Kit) -> None:
        super().__init__(cell)
        due = self.clock.now() + FIRST_CHECK_S
        # A model's worker is named after its role.
        self._charges: dict[str, Charge] = {role: Charge(model, due) for role, model in kit.models.items()}
        self._database = kit.context.database
        self._save_at = 0.0

    def note_failure(self, failure: LoadFailed) -> None:
        if charge := self._charges.get(failure.part):
            charge.due = charge.not_before
            if charge.stamp is None:
                charge.stamp = store.stamp(charge.model)
            self.send(Review())

    def note_health(self, health: Health) -> None:
        if not health.problem and (charge := self._charges.get(health.part)):
            charge.stamp, charge.not_before, charge.pause_s = None, 0, FIRST_PAUSE_S

    def look(self, _: Timeout) -> None:
        for charge in self._charges.values():
            if charge.stamp is not None and charge.stamp != store.stamp(charge.model):
                self._reload(charge)
        if self._database.needs_mending and self.clock.now() >= self._save_at:
            self._save_at = math.inf
            self.system.run_aside(self._save, "saving")
        self.send(Review())

    def check_is_due(self, _: Review) -> bool:
        return self._soonest.due <= self.clock.now()

    def check(self, _: Review) -> None:
        model = self._soonest.model
        self.system.run_aside(lambda: self._check(model), "checking")

    def note_check(self, checked: Checked) -> None:
        charge, now = self._charges[checked.role], self.clock.now()
        charge.not_before = now + charge.pause_s
        charge.due = charge.not_before if checked.problem else now + CHECK_EVERY_S
        charge.pause_s = min(2 * charge.pause_s, LAST_PAUSE_S)
        if checked.problem:
            self.log(logging.WARNING, "model.unavailable", "%s", checked.problem)
        elif checked.replaced:
            self.log(logging.INFO, "model.mended", "Fetched %s afresh", charge.model.name)
            self._reload(charge)

    def note_saved(self, _: Saved) -> None:
        self._save_at = self.clock.now() + SAVE_AGAIN_S

    @property
    def _soonest(self) -> Charge:
        return min(self._charges.values(), key=lambda charge: charge.due)

    def _reload(self, charge: Charge) -> None:
        charge.stamp = store.stamp(charge.model)
        for name in self.system.cells:
            self.send(Reload(charge.model.role), to=name)

    # These run aside.

    def _check(self, model: store.Model) -> None:
        checked = Checked(model.role, problem=f"Cannot check {model.name}.")
        try:
            if is_damaged := model.source is not None and not store.is_sound(model):
                store.repair(model)
            checked = Checked(model.role, replaced=is_damaged)
        except HarkenError as error:
            checked = Checked(model.role, problem=str(error))
        finally:
            self.send(checked)

    def _save(self) -> None:
        try:
            self._database.mend()
        finally:
            self.send(Saved())
