"""Going online: which services on the internet Harken may use, and asking before the first use of each."""

from typing import Literal, get_args

from harken.config.schema import Settings
from harken.daemon.language.replies import say
from harken.daemon.net.address import is_plainly_local
from harken.daemon.storage.preferences import Preferences
from harken.daemon.tools.tool import Call, Clarify, Refusal

Service = Literal["weather", "news", "radio", "podcasts"]
"""Each has a question in the replies' online.toml, which says what is sent and to whom."""

_AGREED = "online"


def named_addresses(settings: Settings) -> dict[str, list[str]]:
    """The addresses that the owner has written in the settings, by what they are for."""
    weather, media = settings.weather, settings.media
    return {
        "weather": [url for url in (weather.url, weather.places_url) if url],
        "news": [each.url for each in settings.news],
        "calendars": [each.address for each in settings.calendars if each.address],
        "radio": [*(each.url for each in media.stations), *filter(None, [media.radio_directory])],
        "podcasts": [*(each.url for each in media.podcasts), *filter(None, [media.podcast_directory])],
    }


def may_reach(settings: Settings, named: str | None) -> bool:
    """Whether an address that the owner has written may be used, which needs no yes."""
    return bool(named and (settings.online != "never" or is_plainly_local(named)))


class Online:
    """The household's consent. A tool calls `require` before it opens any socket."""

    def __init__(self, settings: Settings, preferences: Preferences) -> None:
        self._settings, self._preferences = settings, preferences

    def require(self, service: Service, named: str = "") -> None:
        """Returns if the service may be used. Otherwise the person is asked, and a yes runs the tool again.

        `named` is the address that will be used, if it comes from the settings.
        """
        if self.allows(service, named):
            return
        if self._settings.online == "never":
            raise Refusal(say("online.never"))
        raise Clarify("", say("online.ask", kind=service), grant=Call("online.allow", {"service": service}))

    def allows(self, service: str, named: str = "") -> bool:
        if named or self._settings.online == "never":
            return may_reach(self._settings, named)
        return self._settings.online == "always" or service in self._agreed()

    def in_use(self) -> list[str]:
        """What Harken may now reach beyond the home network, without asking."""
        named = [
            service
            for service, urls in named_addresses(self._settings).items()
            if any(self.allows(service, url) and not is_plainly_local(url) for url in urls)
        ]
        return list(dict.fromkeys([*filter(self.allows, get_args(Service)), *named]))

    def agree(self, service: Service) -> None:
        self._preferences.set(_AGREED, sorted({*self._agreed(), service}))

    def withdraw(self) -> None:
        self._preferences.set(_AGREED, [])

    def _agreed(self) -> list[str]:
        return list(self._preferences.get(_AGREED, []))
