"""What a household gives Harken: an encyclopedia, music, a calendar, and servers for the weather and news."""

import shutil

from harken.config.schema import ModelSettings
from harken.daemon.models import store
from tests.rig.media import encode, tone
from tests.rig.online import SAMPLES
from tests.rig.zim import write_archive

SONG, SONG_HZ = "Yellow River", 3500
LATE = "What time is it, and if that is late, set a timer for five minutes."
"""Only the reasoner can judge its condition."""


def furnish(folder):
    (folder / "music").mkdir(parents=True)
    song = encode(tone(SONG_HZ, 60, 16_000, 3000), "mp3", 16_000, title=SONG, artist="The Lanterns")
    (folder / "music/1.mp3").write_bytes(song)
    write_archive(folder / "island.zim")
    shutil.copy(SAMPLES / "family.ics", folder)


def stand_in_reasoner():
    """The quick model's file, so that nothing large has to be downloaded."""
    return store.fetch(store.locate("llm", ModelSettings().llm)).path


def settings(folder, url, reasoner):
    """As `--set` takes them, which is also how a file's lines look. `url` is that of an `Internet`."""
    return [
        f'models.reasoner="{reasoner}"',
        f'knowledge.archives=["{folder}/island.zim"]',
        f'media.folders=["{folder}/music"]',
        f'calendars=[{{name="family", file="{folder}/family.ics"}}]',
        f'news=[{{name="the Courier", url="{url}/newspaper.xml"}}]',
        f'weather={{home="Oslo", url="{url}", places_url="{url}"}}',
    ]
