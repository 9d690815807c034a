"""What others have written: feeds, calendars, playlists, tags and articles, each damaged from a sound one."""

import re
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harken.daemon.knowledge.encyclopedia.article import read_article
from harken.daemon.media import feeds, playlists, tags
from harken.daemon.net import fetch
from harken.daemon.net.address import Address, FetchError
from harken.daemon.online import rss
from harken.daemon.online.calendars import ics
from harken.daemon.playback import hls
from tests.rig.library import write_track
from tests.rig.online import OSLO, SAMPLES
from tests.rig.zim import ISLAND

PUBLISHER = Address("https://publisher.invalid/feed")
NOISE = st.binary(max_size=4) | st.sampled_from(
    [
        *b"< > / & \" ' = : ; , # @ - 0 -1 1e999 99999999999999999999".split(),
        *b"&#0; &#x110000; <![ ]]> <!-- http://[ \\".split(),
        *(b"", b"\n", b"\0", b"\x1b[2J", b"\xed\xa0\x80", b"\xff\xfe", b"x" * 2000),
    ]
)
PODCAST = b"""<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"><channel>
<title>Garden Talk</title><itunes:type>serial</itunes:type>
<item><title>Roses</title><guid>a</guid><pubDate>Mon, 04 Jan 2027 10:00:00 +0100</pubDate>
<itunes:episode>2</itunes:episode><itunes:duration>1:02:03</itunes:duration>
<enclosure url="/roses.mp3" length="5" type="audio/mpeg"/></item>
<item><title>Moss</title><enclosure url="https://other.invalid/moss.mp3" type="audio/mpeg"/></item>
</channel></rss>"""
PLAYLISTS = (
    b"#EXTM3U\n#PLAYLIST:Supper\n#EXTINF:5,One\nC:\\Music\\Album\\one.mp3\nfile:///two%20b.mp3\nhttp://a.invalid/\n",
    b"[playlist]\nFile2=Album/one.mp3\nFile1=../two.mp3\nNumberOfEntries=2\n",
    b"<playlist><title>Supper</title><trackList><location>Album/one.mp3</location></trackList></playlist>",
)
STREAMS = (
    b'#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXT-X-MEDIA-SEQUENCE:7\n#EXT-X-MAP:URI="a.mp4",BYTERANGE="9@0"\n'
    b"#EXT-X-KEY:METHOD=NONE\n#EXTINF:6.0,\n#EXT-X-BYTERANGE:50@9\na.mp4\n#EXTINF:6.0,\nb.mp4\n",
    b'#EXTM3U\n#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="a",NAME="a",DEFAULT=YES,URI="a.m3u8"\n'
    b'#EXT-X-STREAM-INF:BANDWIDTH=96000,AUDIO="a"\nlow.m3u8\n#EXT-X-STREAM-INF:BANDWIDTH=900000\nhigh.m3u8\n',
)
END = b"\n#EXT-X-ENDLIST\n"


@st.composite
def damaged(draw, *originals):
    """A few of its words or signs are replaced, by noise or by others of its own."""
    pieces = re.findall(rb"\w+|\W", draw(st.sampled_from(originals)))
    places = st.integers(0, len(pieces) - 1)
    for place in draw(st.lists(places, min_size=1, max_size=5)):
        pieces[place] = draw(NOISE | places.map(pieces.__getitem__))
    return b"".join(pieces)


def served(module, content):
    """The module's every request gets this, and none leaves the process."""

    def answer(address, *_, **__):
        assert not address.may_be_local
        return fetch.Document(content, address, {})

    return patch.object(module, "fetch", answer)


@pytest.fixture(scope="module")
def folder():
    with TemporaryDirectory(dir="/dev/shm") as name:
        yield Path(name)


@given(
    damaged(*((SAMPLES / name).read_bytes() for name in ("newspaper.xml", "magazine.atom", "bulletins.xml")))
)
def test_a_news_feed_gives_plain_stories_or_none(content):
    for story in rss.read(content, "", PUBLISHER) or ():
        assert f"{story.title}{story.summary}".isprintable()
        assert len(story.title) <= rss.LONGEST_TITLE
        assert not (story.audio and story.audio.may_be_local)


@given(damaged((SAMPLES / "family.ics").read_bytes()))
def test_a_calendar_gives_plain_appointments_or_none(content):
    start = datetime(2027, 1, 4, tzinfo=OSLO)

    expansion = ics.expand([content], start, start + timedelta(7))

    for each in expansion.appointments if expansion else ():
        assert each.start <= each.end
        assert f"{each.title}{each.location}".isprintable()


@given(damaged(PODCAST))
def test_a_podcasts_feed_gives_episodes_or_a_reason(content):
    try:
        with served(fetch, content):
            episodes = feeds.read_feed(PUBLISHER).episodes
    except FetchError:
        return
    for episode in episodes:
        assert episode.title.isprintable()
        assert episode.audio.url.lower().startswith(("http://", "https://"))
        assert not episode.audio.may_be_local


@given(damaged(*STREAMS))
def test_a_stations_list_of_segments_is_followed_or_refused(content):
    try:
        with served(hls, STREAMS[0] + END):
            segments = [*hls.segments((content + END).decode(errors="replace"), PUBLISHER)]
    except FetchError:
        return
    assert set(segments) <= {STREAMS[0] + END}


@given(damaged(*PLAYLISTS))
def test_a_playlist_leads_only_to_the_librarys_files_or_the_web(folder, content):
    (file := folder / "list.m3u").write_bytes(content)
    resolver = playlists.EntryResolver([(1, "/music/Album/one.mp3")])

    title, entries = playlists.read_playlist(file)

    assert title.isprintable()
    for found in (resolver.resolve(entry, "/music/list.m3u") for entry in entries):
        assert found in (1, None) or found.lower().startswith(("http://", "https://"))


@given(st.data())
def test_a_tracks_tags_give_plain_names(folder, data):
    file = write_track(
        folder / "03 - One.mp3", title="One", artist="A feat. B", track="3/9", genre="(17)", year=1984
    )
    file.write_bytes(data.draw(damaged(file.read_bytes())))

    described = tags.read_tags(file, folder)

    assert described.title
    assert all(name.isprintable() for _, name in described.names())


@given(damaged(*(page.encode() for page in ISLAND.values())))
def test_an_article_gives_short_plain_sentences(content):
    for sentence in read_article("Ottilie Brandvold", content.decode(errors="replace")).sentences:
        assert sentence.isprintable()
        assert len(sentence.split()) <= 50
