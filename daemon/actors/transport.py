"""The transport: owns the sound card's process, and replaces it whenever the samples stop."""

import logging
from dataclasses import dataclass

from harken.daemon.actors import speaker
from harken.daemon.device import SetVolume
from harken.daemon.events import Attention
from harken.daemon.kit import Kit
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.messages import NO_TURN, Cancel, Health
from harken.daemon.workers import card
from harken.fsm.transport import TRANSPORT

PART = "sound card"
FIRST_RETRY_S = 0.1
STALLED = "The sound card has stopped. Harken keeps trying it; check its cable and its sound server."


@dataclass(frozen=True)
class Play:
    clip: card.Clip


class Transport(Actor):
    table = TRANSPORT
    subscriptions = (SetVolume, Attention)
    parts = (PART,)

    def __init__(self, cell: Cell, kit: Kit) -> None:
        super().__init__(cell)
        echo_s = kit.settings.audio.echo_ms / 1000
        self._card = self.start_pool(card.recipe(kit.card, kit.microphone, kit.voice, echo_s))
        self._retry_s = FIRST_RETRY_S
        self._description = ""
        self._buffers_lost = 0
        self._playing_turn = NO_TURN
        self._volume = kit.context.volume
        self._least_ring_volume = kit.settings.notify.ring_volume
        self._ringing = False

    def on_start(self) -> None:
        self.connect(None)

    def timeout(self) -> float | None:
        longest = super().timeout()
        return min(self._retry_s, longest) if longest and self.state == "reconnecting" else longest

    def connect(self, _: object) -> None:
        self._card.submit(card.Open(), turn=NO_TURN)

    def note_connection(self, opened: card.Opened) -> None:
        self._description = f"{opened.connection.name} ({opened.connection.capture})"

    def announce(self, _: card.Flowing) -> None:
        self._retry_s, self._buffers_lost = FIRST_RETRY_S, 0
        self.log(logging.INFO, "audio.open", "Listening through %s", self._description)
        self.publish(Health(PART))

    def count_losses(self, flow: card.Flowing) -> None:
        # Only at each doubling, so that a card which always stutters cannot fill the journal.
        if flow.buffers_lost.bit_length() > self._buffers_lost.bit_length():
            lost = flow.buffers_lost
            self.log(logging.WARNING, "audio.overflow", "The microphone has overflowed %d times", lost)
        self._buffers_lost = flow.buffers_lost

    def report(self, failure: card.NotOpened) -> None:
        self._retry_s = min(self._retry_s * 2, 60)
        self.publish(Health(PART, failure.reason))

    def drop(self, _: object) -> None:
        """A new process is the one cure for a hang, a spin and a stale list of devices alike."""
        self._card.cancel()
        self._card.replace()
        if self._playing_turn:
            self.send(speaker.Unplayable(), turn=self._playing_turn)
        self.report(card.NotOpened(STALLED))

    def play(self, play: Play) -> None:
        self._playing_turn = play.clip.turn
        self._card.submit(play.clip)

    def relay(self, passed: card.Passed) -> None:
        self.send(passed, to="speaker", turn=passed.clip.turn)

    def silence(self, _: Cancel) -> None:
        self._card.cancel()

    def note_volume(self, volume: SetVolume) -> None:
        self._volume = volume.percent

    def note_ringing(self, attention: Attention) -> None:
        self._ringing = attention.ringing

    def mix(self, _: object) -> None:
        ring_volume = max(self._volume, self._least_ring_volume) if self._ringing else 0
        self._card.submit(card.Mix(self._volume, ring_volume), turn=NO_TURN)

    def refuse(self, _: Play) -> None:
        self.send(speaker.Unplayable())
