"""The notifier: rings for what is due, and has each notice said at the right moment."""

from dataclasses import dataclass
from functools import partial

from harken.daemon.actors import session, transport
from harken.daemon.actors.dependencies import Dependencies
from harken.daemon.actors.device import Dismiss, SetVolume
from harken.daemon.actors.session.turn import Outcome
from harken.daemon.control import protocol
from harken.daemon.control.connection import Client
from harken.daemon.events import Attention, Notified, ToolRan
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.clock import Timer
from harken.daemon.runtime.messages import NO_TURN, ActorFailed, Health
from harken.daemon.scheduler.agenda import Entry
from harken.daemon.scheduler.notices import Notice, NoticeRefused
from harken.daemon.scheduler.rings import ANNOUNCE_AFTER_S, Rings
from harken.daemon.skills.helpers.alarm_media import LOOK_EVERY_S, AlarmMedia
from harken.daemon.skills.helpers.performing import AFTER_ALARM, Performer
from harken.fsm.notifier import NOTIFIER

ACKNOWLEDGE_WITHIN_S = 20
LOOK_AGAIN_S = 30
"""While notices wait: for the end of quiet hours, or their expiry."""


@dataclass(frozen=True)
class ReviewNotices:
    """The database has changed, or time has passed."""


@dataclass(frozen=True)
class Reviewed:
    pass


@dataclass(frozen=True)
class Floor:
    pass


@dataclass(frozen=True)
class Delivery:
    """How the turn that was granted has ended."""

    outcome: Outcome


@dataclass(frozen=True)
class Conversed:
    """A person has just heard this reply, so somebody is here."""

    reply: str


class Notifier(Actor):
    table = NOTIFIER
    subscriptions = (Health, Dismiss, SetVolume, ToolRan, ActorFailed)

    def __init__(self, cell: Cell, deps: Dependencies) -> None:
        super().__init__(cell)
        self._settings = deps.settings.notify
        self._context = deps.context
        self._toolbox = deps.toolbox
        self._notices = deps.context.notices
        self._panes = list(deps.settings.terminal.panes)
        self._peers = {name.casefold(): name for name in deps.settings.peers}
        self._rings = Rings(self._settings.ring_seconds)
        self._media = AlarmMedia(deps.context, self.system.run_aside)
        self._broken = {"voice", transport.PART}
        self._volume = deps.context.volume
        self._attention: Attention | None = None
        self._alarm_clock: Timer | None = None
        self._current = Notice("")
        self._said_at = 0.0

    def on_start(self) -> None:
        self.send(ReviewNotices())

    def on_stop(self) -> None:
        self._wake_after()

    # Keeping time

    def review(self, _: object) -> None:
        for due in self._context.agenda.fire_due():
            self.system.run_aside(partial(self._carry_out, due), name="action")
        waiting, now = self._notices.waiting(), self.clock.now()
        # A ring that nobody could hear has not begun.
        audible = [] if transport.PART in self._broken else waiting
        played = self._media.update(audible, now)
        self._rings.update([each for each in audible if each not in (played, self._media.notice)], now)
        if played:
            self._finish(played, acknowledged=True)
        for notice in self._rings.take_unanswered(now):
            self._finish(notice, acknowledged=False)
        attention = Attention(ringing=bool(self._rings), missed=bool(self._context.unheard()))
        if attention != self._attention:
            self._attention = attention
            self.publish(attention, turn=NO_TURN)
        self._wake_after(
            self._context.agenda.seconds_until_next(),
            ANNOUNCE_AFTER_S if self._rings else LOOK_AGAIN_S if waiting else None,
            LOOK_EVERY_S if self._media.notice else None,
        )
        self.send(Reviewed(), turn=NO_TURN)

    def _carry_out(self, due: Entry) -> None:
        """Runs aside, since a tool may take its time."""
        performer = Performer(self._context, self._toolbox.find)
        performer.carry_out(due)
        for ran in performer.ran:
            self.publish(ran, turn=NO_TURN)

    def note_health(self, health: Health) -> None:
        if health.part in ("voice", transport.PART):
            (self._broken.add if health.problem else self._broken.discard)(health.part)

    def note_volume(self, volume: SetVolume) -> None:
        self._volume = volume.percent

    def accept(self, notify: protocol.NotifyCommand) -> None:
        notice = Notice(notify.text, notify.label, notify.priority, notify.key, through_model=notify.rephrase)
        self._queue(notice, notify.client, notify.expires)

    def accept_signal(self, tell: protocol.TellCommand) -> None:
        if peer := self._peers.get(tell.peer.casefold()):
            self._queue(Notice(tell.text, peer, peer=peer), tell.client)
        else:
            tell.client.finish({"error": "That is not a peer. Add its name to `peers` in the configuration."})

    def note_addressee(self, ran: ToolRan) -> None:
        """A pane that Harken has typed in may answer."""
        tool = self._toolbox.tools.get(ran.tool)
        if tool and tool.spec.writes_to_peer and ran.outcome in ("started", "done"):
            for pane in self._panes:
                if ran.args.get("pane", pane) == pane:
                    self._peers[pane.casefold()] = pane

    def _queue(self, notice: Notice, client: Client, expires_in: float | None = None) -> None:
        try:
            self._notices.publish(notice, expires_in)
        except NoticeRefused as refusal:
            client.finish({"error": str(refusal)})
        else:
            client.finish({})

    # The floor

    def has_something(self, _: object) -> bool:
        return self._next() is not None

    def has_something_higher(self, _: Reviewed) -> bool:
        notice = self._next()
        return notice is not None and (self._current.priority, notice.priority) == ("normal", "high")

    def ask_for_floor(self, _: Reviewed) -> None:
        notice = self._next()
        self.send(session.Waiting(notice.priority if notice else None), turn=NO_TURN)

    def lost_floor(self, failed: ActorFailed) -> bool:
        return failed.actor == "session"

    def announce(self, _: Floor) -> None:
        self._current = self._next() or self._current
        self.send(session.Announce(self._current))

    def decline(self, _: Floor) -> None:
        self.send(session.Declined())

    def settle(self, delivery: Delivery) -> None:
        """After any other outcome the notice simply stays in the queue."""
        notice, outcome = self._current, delivery.outcome
        if self._volume == 0:
            return  # The speaker was muted before the end of it.
        if notice.rings:
            if outcome != "displaced":
                self._rings.note_announced(notice)
        elif outcome in ("answered", "interrupted"):
            self._said_at = self.clock.now()
            self._finish(notice, acknowledged=outcome == "interrupted")
        elif outcome != "displaced":
            self._notices.failed(notice)

    # The person

    def acknowledge(self, _: Dismiss) -> None:
        if self._rings:
            self._attention = None  # The transport has stopped the ring, and must hear of the next.
        stopped = [*filter(None, [*self._rings.take_all(), self._media.silence()])]
        for notice in stopped:
            self._finish(notice, acknowledged=True)
        if any(notice.due_event and notice.due_event.kind == "alarm" for notice in stopped):
            self._context.routines.note_alarm_dismissed()
        self._acknowledge_reminder()

    def offer_missed(self, conversed: Conversed) -> None:
        self._acknowledge_reminder()
        if self._volume:
            self._notices.offer_missed(conversed.reply)

    def _acknowledge_reminder(self) -> None:
        """Any sign of life just after a reminder shows that it was heard."""
        if self.clock.now() - self._said_at < ACKNOWLEDGE_WITHIN_S:
            for notice in self._notices.missed():
                if notice.id == self._current.id:
                    self._notices.remove(notice, "acknowledged")

    def _next(self) -> Notice | None:
        if self._broken or self._volume == 0:
            return None
        is_quiet = self._context.is_quiet
        for notice in (each for each in self._notices.waiting() if each != self._media.notice):
            is_held = is_quiet and notice.key != AFTER_ALARM
            if self._rings.state_of(notice) == "announceable" if notice.rings else not is_held:
                return notice
            if notice.rings and self._rings.state_of(notice) == "ringing":
                return None  # Its own words come first, in a moment.
        return None

    def _finish(self, notice: Notice, *, acknowledged: bool) -> None:
        self._notices.delivered(notice, acknowledged)
        self.publish(Notified(notice.label, notice.text, notice.priority, acknowledged), turn=NO_TURN)

    def _wake_after(self, *delays: float | None) -> None:
        if self._alarm_clock:
            self._alarm_clock.cancel()
        if known := [delay for delay in delays if delay is not None]:
            self._alarm_clock = self.send_later(min(known), ReviewNotices())
