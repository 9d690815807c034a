"""The host: gives each background agent and each hook a lane, and passes events into them."""

import time
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

from harken.daemon.actors import transport
from harken.daemon.background.hooks import OBSERVABLE, Observation
from harken.daemon.background.lane import Lane
from harken.daemon.events import Transferred
from harken.daemon.kit import Kit
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.clock import Timer
from harken.daemon.runtime.messages import Control, Health
from harken.fsm.host import HOST

STOP_PATIENCE_S = 0.5


@dataclass(frozen=True)
class Begin(Control):
    pass


@dataclass(frozen=True)
class Tick(Control):
    """Control, so that no flood of events can end an agent's schedule."""

    agent: int


class Host(Actor):
    table = HOST
    subscriptions = OBSERVABLE

    def __init__(self, cell: Cell, kit: Kit) -> None:
        super().__init__(cell)
        self._context = kit.context
        self._agents = [(agent, Lane(agent.name)) for agent in kit.toolbox.background_agents]
        self._hooks = [(hook, Lane(hook.name)) for hook in kit.toolbox.hooks]
        # The same job each time, which is how a lane knows that one is still waiting.
        self._schedules = [
            (each.every_seconds, partial(each.on_tick, self._context)) for each, _ in self._agents
        ]
        self._timers: dict[int, Timer] = {}
        self._card_problem = ""

    def on_start(self) -> None:
        self.send(Begin())

    def on_stop(self) -> None:
        for timer in self._timers.values():
            timer.cancel()
        for agent, lane in self._agents:
            lane.close(partial(agent.on_stop, self._context))
        for _, lane in self._hooks:
            lane.close()
        deadline = time.monotonic() + STOP_PATIENCE_S  # Threads end in real time, whatever the clock.
        for _, lane in (*self._agents, *self._hooks):
            lane.join(max(0.001, deadline - time.monotonic()))

    def start_agents(self, _: Begin) -> None:
        for number, (agent, lane) in enumerate(self._agents):
            lane.offer(partial(agent.on_start, self._context))
            self.tick(Tick(number))

    def tick(self, tick: Tick) -> None:
        seconds, job = self._schedules[tick.agent]
        if seconds:
            self._agents[tick.agent][1].offer(job)
            self._timers[tick.agent] = self.send_later(seconds, tick)

    def observe(self, event: object) -> None:
        for hook, lane in self._hooks:
            if hook.wants(event):
                own = Observation(deepcopy(event), self.envelope.turn, self.envelope.time)
                lane.offer(partial(hook.function, self._context, own))

    def tell_of_transfer(self, transfer: Transferred) -> None:
        for agent, lane in self._agents:
            lane.offer(partial(agent.on_transfer, self._context, transfer))

    def follow_card(self, health: Health) -> None:
        if health.part != transport.PART:
            return
        if self._card_problem and not health.problem:
            for agent, lane in self._agents:
                lane.offer(partial(agent.on_reconnect, self._context))
        self._card_problem = health.problem
