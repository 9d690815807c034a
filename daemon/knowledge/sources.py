"""The reference sources, in the order in which they are asked. To add one, add its file and a line here."""

from harken.config.schema import Settings
from harken.daemon.knowledge.source import Source
from harken.daemon.knowledge.tables.capitals import Capitals
from harken.daemon.knowledge.tables.countries import Countries
from harken.daemon.knowledge.tables.dictionary import Dictionary
from harken.daemon.knowledge.tables.elements import Elements
from harken.daemon.knowledge.tables.holidays import Holidays
from harken.daemon.knowledge.tables.kitchen import Kitchen
from harken.daemon.knowledge.tables.numerals import Numerals
from harken.daemon.knowledge.tables.records import CountryRecords
from harken.daemon.knowledge.tables.sun import Sun
from harken.daemon.knowledge.tables.translation import NoTranslation


def open_sources(settings: Settings) -> list[Source]:
    """The first that has an answer gives it. The archives, and then the models, come after all of these."""
    return [
        Numerals(),
        Kitchen(),
        Sun(settings.weather),
        Holidays(settings.country),
        Capitals(),
        Countries(),
        CountryRecords(),
        Elements(),
        *([] if settings.links.llm else [NoTranslation()]),  # A server's model can translate.
        Dictionary(),
    ]
