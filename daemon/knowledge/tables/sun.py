"""Sunrise, sunset and twilight, by astral, at home or in a city that is named."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from harken.config.online import WeatherSettings
from harken.daemon.knowledge.country import zone_cities, zone_city
from harken.daemon.knowledge.source import Finding, Query
from harken.daemon.language import lookups, phrases, places
from harken.daemon.language.replies import say

if TYPE_CHECKING:
    from astral import Observer


@dataclass(frozen=True)
class City:
    """A place on the globe."""

    name: str
    zone: str
    observer: "Observer"


class Sun:
    """Answers when the sun rises and sets, when it gets light or dark, and how long the day is."""

    def __init__(self, weather: WeatherSettings | None = None) -> None:
        self._weather = weather or WeatherSettings()

    def answer(self, query: Query) -> Finding | None:
        for lookup in lookups.read("sun", query.text):
            if lookup.wants != "clocks":
                return Finding(_answer(lookup, query.now, self._weather), say("reference.source", kind="sun"))
        return None


def _answer(lookup: "lookups.Lookup", now: datetime, weather: WeatherSettings) -> str:
    slots = lookup.slots
    if "place" in slots:
        if not (city := _named(slots["place"])):
            return say("reference.unknown_place", place=places.spoken_name(slots["place"]))
    elif not (city := _home(weather, now)):
        return say("reference.no_zone")
    now = now.astimezone(ZoneInfo(city.zone))
    if not (day := lookups.day(slots["day"], now.date()) if "day" in slots else now.date()):
        return say("reference.unknown_day")
    event = slots.get("event") or slots.get("verb") or slots.get("light")
    try:
        return (
            _time_of(event, city, day, now, or_next="day" not in slots)
            if event
            else _daylight(city, day, now)
        )
    except ValueError:  # As astral does near the poles.
        kind = "twilight" if event in ("dawn", "dusk") else "sunrise"
        return say("reference.polar", kind=kind, place=city.name, day=phrases.on_day(day, now.date()))


def _home(weather: WeatherSettings, now: datetime) -> City | None:
    """The weather's home, if it can be placed offline. Else the time zone's city, which the reply names."""
    from astral import Observer

    if weather.position and isinstance(now.tzinfo, ZoneInfo):
        return City("", now.tzinfo.key, Observer(*weather.position))
    named = _named(weather.home.partition(",")[0]) if weather.home else None
    # "Perth, Scotland" is not the Perth that has a time zone.
    if named and now.astimezone(ZoneInfo(named.zone)).utcoffset() == now.utcoffset():
        return named
    return _of_zone(zone) if (zone := zone_city(now.tzinfo)) else None


def _time_of(event: str, city: City, day: date, now: datetime, *, or_next: bool) -> str:
    moment = _moment(event, city, day)
    if or_next and moment < now:
        moment = _moment(event, city, day + timedelta(days=1))
    time, when = (
        phrases.time_of_day(moment + timedelta(seconds=30)),
        phrases.on_day(moment.date(), now.date()),
    )
    if moment < now:
        return say("reference.sun_was", kind=event, place=city.name, time=time, day=when)
    return say("reference.sun", kind=event, place=city.name, time=time, day=when)


def _daylight(city: City, day: date, now: datetime) -> str:
    seconds = (_moment("sunset", city, day) - _moment("sunrise", city, day)).seconds
    length = phrases.time_left(seconds)
    if not city.name:
        return say("reference.daylight_here", length=length, day=phrases.on_day(day, now.date()))
    return say("reference.daylight", place=city.name, length=length, day=phrases.on_day(day, now.date()))


def _moment(event: str, city: City, day: date) -> datetime:
    from astral import sun

    moment: datetime = getattr(sun, event)(city.observer, day, tzinfo=ZoneInfo(city.zone))
    return moment


def _named(name: str) -> City | None:
    """A time zone's city, or else one of the capitals and large cities that astral knows."""
    from astral import geocoder

    key = lookups.key(name)
    for zone in zone_cities():
        if lookups.key(zone.rpartition("/")[2]) == key:
            return _of_zone(zone)
    for city in geocoder.all_locations(geocoder.database()):
        if key in (lookups.key(city.name), lookups.key(f"{city.name} {city.region}")):
            with suppress(KeyError):  # Its zone may have been renamed.
                return City(f"{city.name}, {city.region},", ZoneInfo(city.timezone).key, city.observer)
    return None


def _of_zone(zone: str) -> City:
    from astral import Observer

    # ISO 6709: degrees, minutes and perhaps seconds, with two digits of latitude and three of longitude.
    north, east = re.findall(r"[+-]\d+", zone_cities()[zone][1])
    latitude, longitude = (
        int(f"{angle[0]}1") * (int(angle[1:end]) + int(angle[end : end + 2]) / 60)
        for angle, end in ((north, 3), (east, 4))
    )
    return City(zone.rpartition("/")[2].replace("_", " "), zone, Observer(latitude, longitude))
