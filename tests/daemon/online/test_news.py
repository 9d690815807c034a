"""Feeds in the shapes that publishers use, and in some that they should not."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harken.daemon.net.address import Address
from harken.daemon.online import isolation, rss
from tests.household import DAY, HOUR
from tests.rig.online import SAMPLES
from tests.rig.web import Page

FROM = Address("https://feeds.example/news/rss")


def read(content, content_type=""):
    stories = rss.read(content, content_type, FROM)
    return stories and [(story.title, story.summary) for story in stories]


def feed(*items):
    listed = "".join(f"<item>{each}</item>" for each in items)
    return f'<rss version="2.0"><channel>{listed}</channel></rss>'


def test_markup_boilerplate_and_repeats_are_left_out():
    assert read((SAMPLES / "newspaper.xml").read_bytes()) == [
        (
            "Ferry strike ends after nine days",
            "Crews go back to work tomorrow, after a deal on night shifts.",
        ),
        ("Mayor\u2019s budget passes by one vote", "Libraries & pools stay open. Parking will cost more."),
        ("Otters return to the harbour", "Three were seen at dawn."),
        ("Is the bridge safe?", ""),
    ]
    assert read((SAMPLES / "magazine.atom").read_bytes())[0] == (
        "A tiny battery lasts ten years",
        "It runs on damp air.",
    )


@pytest.mark.parametrize(
    ("content", "content_type"),
    [
        (feed("<title>Café & bar</title>").encode(), ""),
        (feed("<title>Café &amp; bar</title>").encode("latin-1"), "text/xml; charset=iso-8859-1"),
        (feed("<title>Café &amp; bar</title>").encode("utf-16"), ""),
        (b"\n\n" + feed("<title>Caf&eacute; &amp; bar</title>", "<title>Cut").encode()[:-30], "text/html"),
        (feed("<description>Café &amp;amp; bar</description>").encode(), ""),
        (
            '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">'
            "<channel/><item><title>Café &amp; bar</title></item></rdf:RDF>".encode(),
            "application/rdf+xml",
        ),
    ],
)
def test_an_untidy_feed_is_still_read(content, content_type):
    assert read(content, content_type)[0] == ("Café & bar", "")


def test_a_web_page_or_a_path_is_no_feed():
    assert read(b"<html><body>Please sign in</body></html>") is None
    assert read(bytes(SAMPLES / "newspaper.xml")) is None


def test_only_a_web_address_is_taken_for_a_recording():
    item = '<title>Bulletin</title><enclosure url="{}" type="audio/mpeg"/>'
    [near], [local] = (
        rss.read(feed(item.format(url)).encode(), "", FROM) for url in ("a.mp3", "file:///a.mp3")
    )

    assert (near.audio, local.audio) == (
        Address("https://feeds.example/news/a.mp3", may_be_local=False),
        None,
    )


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["<b>", "</b>", "&#", "&amp;", "[[a]]", "\x1b", "word ", "{0}", "x" * 150, "\n"])
    )
)
def test_whatever_a_title_holds_it_becomes_one_short_plain_line(pieces):
    for title, _ in read(feed(f"<title><![CDATA[{''.join(pieces)}]]></title>").encode()) or ():
        assert title.isprintable()
        assert len(title) <= rss.LONGEST_TITLE
        assert not set(title) & set("<>[]{}")


def test_an_emoji_written_as_two_halves_costs_only_itself():
    [(title, _)] = read(feed("<title>Otters return &#55357;&#xDE00;&#x110000;&#233;</title>").encode())

    assert title == "Otters return é"


def test_an_unknown_marked_section_costs_only_itself():
    item = "<title>Otters return</title><description>They swim.&lt;![[word ]&gt;</description>"

    assert read(feed(item).encode()) == [("Otters return", "They swim.")]


def test_a_parser_that_takes_too_much_fails_alone(monkeypatch):
    assert isolation.call("builtins:bytearray", 2 * isolation.MOST_BYTES) is None
    monkeypatch.setattr(isolation, "MOST_SECONDS", 0.2)
    assert isolation.call("time:sleep", 30) is None


def test_a_source_a_topic_and_a_bulletin(household, internet):
    home = household()

    assert home.ask("news.read", source="tech").startswith("From Circuit: A tiny battery")
    assert home.ask("news.read", source="towel") == "From Circuit, about towel: Robots learn to fold towels."
    assert home.refusal("news.read", source="courier towel").endswith("in the headlines of the Courier.")
    assert home.ask("news.read", depth="audio") == "Here is Radio North."
    [item] = home.device.player.items
    assert (item.address, item.from_home) == (f"{internet.url}/latest.wav?from=feed&id=2", True)
    assert not any(visit.query for visit in internet.visits)

    home.clocks.advance(5 * DAY)
    assert (
        home.ask("news.read", source="radio north") == "The newest story is 5 days old. Here is Radio North."
    )


def test_a_feed_that_fails_is_said_to(household, internet):
    home = household()
    home.ask("news.read")
    internet.pages |= {"/newspaper.xml": Page(status=500), "/magazine.atom": b"\x89PNG"}
    home.clocks.advance(2 * HOUR)

    assert home.ask("news.read").startswith(
        "I couldn't get the latest, so this is from 2 hours ago. From the"
    )
    assert home.refusal("news.read", source="circuit") == "Circuit sent something that I can't understand."
