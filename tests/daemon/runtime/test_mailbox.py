from hypothesis import given
from hypothesis import strategies as st

from harken.daemon.runtime.mailbox import Mailbox
from harken.daemon.runtime.messages import Cancel, Directive, Envelope, Ping


def put(mailbox, message, turn=0):
    return mailbox.put(Envelope(message, "test", 0, turn))


def drain(mailbox):
    return [envelope.message for envelope in iter(lambda: mailbox.take(block=False), None)]


def test_directives_overtake_control_and_control_overtakes_data():
    mailbox = Mailbox()
    for message in ("first", Ping(), "second", Directive.STOP):
        put(mailbox, message)

    assert drain(mailbox) == [Directive.STOP, Ping(), "first", "second"]


def test_a_full_mailbox_refuses_data_but_still_takes_control():
    mailbox = Mailbox(capacity=2)

    assert [put(mailbox, n) for n in range(3)] == [True, True, False]
    assert put(mailbox, Ping())


def test_a_cancel_drops_a_start_that_it_overtook():
    mailbox = Mailbox()
    put(mailbox, Cancel(through=3))
    put(mailbox, "start", turn=3)
    put(mailbox, "next start", turn=4)

    assert drain(mailbox) == [Cancel(3), "next start"]
    assert mailbox.cancelled == 1


def test_a_stream_has_room_again_once_its_messages_are_taken():
    mailbox = Mailbox(capacity=8)
    put(mailbox, "a")
    put(mailbox, "b")
    assert not mailbox.wait_for_room(timeout=0)

    mailbox.take()

    assert mailbox.wait_for_room(timeout=0)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 6)), max_size=40))
def test_exactly_the_uncancelled_data_comes_out_and_in_order(operations):
    mailbox = Mailbox()
    for index, (cancels, turn) in enumerate(operations):
        put(mailbox, Cancel(turn) if cancels else index, turn)

    through = max((turn for cancels, turn in operations if cancels), default=0)
    kept = [i for i, (cancels, turn) in enumerate(operations) if not cancels and not 0 < turn <= through]
    assert [message for message in drain(mailbox) if isinstance(message, int)] == kept
