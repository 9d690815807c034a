"""The checks of the links to other machines, and of the weather, the news and the calendars."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import TypeVar
from zoneinfo import ZoneInfo

from harken.config import paths
from harken.config.errors import HarkenError
from harken.daemon.diagnostics.doctor.check import Caution, Installation
from harken.daemon.net.address import FetchError
from harken.daemon.sdk.online import may_reach

T = TypeVar("T")

_CURES = {
    "unreachable": "the server cannot be reached. Check the address and the network",
    "slow": "the server took too long to answer",
    "limited": "the server is limiting requests. Try again later",
    "refused": "the server refused. Check username and password_file",
    "missing": "the server has nothing of that kind there. Check the address",
    "failed": "the server failed",
    "too_large": "what the server sent is too large",
    "nonsense": "what the server sent is not in the right format. Check the address",
    "damaged": "the file is not in the ICS format",
    "insecure": "the server's certificate is not trusted, or it does not speak TLS",
    "forbidden": "the server led on to an address that is not safe to follow",
}


def links(installation: Installation) -> str:
    settings = installation.settings.links
    names = [name for name, table in settings if table and name != "room"]
    if not names:
        return "none"
    if installation.status:  # Only the daemon has the unit's credentials.
        problems = [text for part, text in installation.status["problems"].items() if part.endswith(" link")]
    else:
        from harken.daemon.registry import survey

        problems = [health.problem for health in survey.health(settings) if health.problem]
    if problems:
        raise HarkenError(" ".join(problems))
    return ", ".join(names)


def weather(installation: Installation) -> str:
    """It reaches only the servers that the settings name, since nobody may have agreed to any other."""
    from harken.daemon.online.weather import open_meteo, towns

    settings, home = installation.settings.weather, installation.settings.weather.home
    position = settings.position
    if home and not position and may_reach(installation.settings, settings.places_url):
        named = _fetched("weather.places_url", partial(towns.search, settings.places_url, home))
        if len(found := towns.likeliest(named, installation.settings.country)) != 1:
            how_many = "several towns have" if found else "no town has"
            raise HarkenError(f"weather.home: {how_many} that name. Add its region, or give its position.")
        home, position = found[0].told_from(), (found[0].latitude, found[0].longitude)
    if may_reach(installation.settings, settings.url):
        _fetched("weather.url", partial(open_meteo.forecast, settings.url, *(position or (0, 0))))
    return f"{home or 'no home in the settings'}; online = {installation.settings.online}"


def news(installation: Installation) -> str:
    from harken.daemon.online.news import stories

    found = []
    for source in installation.settings.news:
        if not may_reach(installation.settings, source.url):
            raise Caution(f'news.{source.name}: online = "never" keeps it from being used.')
        read = _fetched(f"news.{source.name}.url", partial(stories, source, is_the_owners=True))
        if source.bulletin and not any(story.audio for story in read):
            raise Caution(f"news.{source.name}.bulletin: its feed has no recording, so it will be read.")
        found.append(f"{source.name} ({len(read)} stories)")
    return ", ".join(found) or "the usual feeds, which are not tried"


def calendars(installation: Installation) -> str:
    from harken.daemon.online.calendars import sources

    found, now = [], datetime.now(ZoneInfo(installation.settings.timezone or "UTC"))
    for source in installation.settings.calendars:
        if source.address and not may_reach(installation.settings, source.address):
            raise Caution(f'calendars.{source.name}: online = "never" keeps it from being used.')
        if installation.status and any(map(_may_be_a_credential, (source.password_file, source.url_file))):
            found.append(f"{source.name} (not tried, since only the daemon has its credentials)")
            continue
        read = _fetched(f"calendars.{source.name}", partial(sources.read, source, now, now + timedelta(365)))
        if read.unread:
            raise Caution(f"calendars.{source.name}: {read.unread} events are damaged or repeat too often.")
        found.append(f"{source.name} ({len(read.appointments)} events in the coming year)")
    return ", ".join(found) or "none"


def _may_be_a_credential(file: str) -> bool:
    return bool(file) and "/" not in file and not (paths.config_dir() / file).exists()


def _fetched(key: str, request: Callable[[], T]) -> T:
    try:
        return request()
    except FetchError as error:
        status = f" (HTTP {error.status})" if error.status else ""
        raise HarkenError(f"{key}: {_CURES[error.kind]}{status}.") from None
