"""Questions put to the real sources, in their order. It is noon on Monday the 4th of January 2027."""

import subprocess
import sys
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harken.config.schema import Settings
from harken.daemon.knowledge.source import Query
from harken.daemon.knowledge.sources import open_sources
from harken.daemon.knowledge.tables import countries
from tests.fuzz.strategies import made_of


def ask(question, zone="Europe/London", **settings):
    query = Query(question, datetime(2027, 1, 4, 12, tzinfo=ZoneInfo(zone)))
    findings = (source.answer(query) for source in open_sources(Settings(**settings)))
    return next((finding.text for finding in findings if finding), None)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Could you tell me Kenya's capital?", "The capital of Kenya is Nairobi."),
        ("capital of the Netherlands", "The capital of the Netherlands is Amsterdam."),
        ("what's the capital of Kazakhstan", "Astana"),
        ("what's the capital of Georgia", "Tbilisi. The capital of the state of Georgia is Atlanta."),
        ("what's the capital of Wales", "Cardiff"),
        ("which country is Lima the capital of", "Lima is the capital of Peru."),
        ("what money do they use in Croatia", "Croatia uses the euro."),
        ("what language do they speak in Brazil", "Portuguese"),
        ("what continent is Peru in", "Peru is in South America."),
        ("which countries border Nepal", "Nepal has 2 neighbours: China and India."),
        ("what borders the UK", "The United Kingdom borders only Ireland."),
        ("what countries border Iceland", "no land borders"),
        # If this figure changes, so must POPULATION_YEAR.
        (
            "how many people live in the USA",
            "Around 2014, which is the latest that I have, the United States had about 319 million",
        ),
        ("what's the chemical symbol for tin", "S, N"),
        ("what's the atomic number of aluminium", "13"),
        ("which element has the symbol Fe", "iron"),
        ("what is the atomic mass of carbon", "12.01"),
        ("when's the next bank holiday", "Good Friday, on Friday, March 26th"),
        ("when is the August bank holiday", "August 30th"),
        ("when is Mother's Day", "Mother's Day is on Sunday, March 7th, in 62 days."),
        ("when is Thanksgiving", "In the United States, Thanksgiving is on Thursday, November 25th"),
        ("when is Easter in Greece", "May 2nd"),
        ("is tomorrow a bank holiday", "Tomorrow is not a public holiday in the United Kingdom"),
        ("when is sunset", "The sun sets in London at 4:05 PM today."),
        ("what time is sunrise", "at 8:06 AM tomorrow"),
        ("what time was sunrise this morning", "The sun rose in London at 8:06 AM today."),
        ("when does the sun go down in Sydney", "in Sydney at 8:10 PM tomorrow"),
        ("when is sunrise in Longyearbyen", "doesn't rise"),
        ("when is sunset in Little Snoring", "I don't know where Little Snoring is."),
        ("how much does a stick of butter weigh", "about 113 grams"),
        ("how many grams is a cup and a half of flour", "about 180 grams"),
        ("convert 100 grams of sugar to cups", "about 0.5 cups"),
        ("how many ounces in a cup of milk", "8 fluid ounces"),
        ("how hot is gas mark 4", "350 degrees Fahrenheit, or about 180 Celsius"),
        ("what gas mark is 200 degrees", "200 degrees Celsius is about gas mark 6."),
        ("write nineteen ninety in Roman numerals", "M, C, M, X, C"),
        ("what is the Roman numeral XIV", "is 14"),
        ("what's 5000 in Roman numerals", "from 1 to 3,999"),
        ("what is three eighths as a decimal", "0.375"),
        ("what's two thirds as a percentage", "about 66.67 percent"),
        ("what's 0.75 as a fraction", "3 over 4"),
        ("how do you say thank you in Japanese", "I can't translate."),
        ("what does ajar mean", "Ajar means slightly open."),
        ("what is an aardvark", "burrowing mammal"),
        ("what is a volcano", "A volcano is a fissure"),
        ("what are mammals", "A mammal is any"),
        ("is 91 a prime number", "No. 91 is 7 times 13."),
        ("is 97 prime", "Yes, 97 is a prime number."),
        ("what are the factors of 12", "The factors of 12 are 1, 2, 3, 4, 6 and 12."),
        ("is 17 odd or even", "17 is odd."),
        ("define geese", "Goose means"),
        ("another word for angry", "mad"),
        ("what's the opposite of generous", "The opposite of generous is stingy."),
        ("what's the opposite of table", "I don't know an opposite of table."),
    ],
)
def test_a_question_is_answered(question, answer):
    assert answer in ask(question)


@pytest.mark.parametrize(
    "question",
    [
        "what was the capital of Nigeria",
        "what is the capital of Nigeria in 1960",
        "what is the capital of ancient Egypt",
        "what is the capital of it",
        "what's the population of Paris",
        "what is the symbol for peace",
        "how many grams in a cup of gravel",
        "how many grams in a cup of cooked rice",
        "when is Sunset Boulevard on",
        "when is Thanksgiving in Narnia",
        "what is happening",
        "what's up",
        "what is a good film",
        "what is Chicago",
    ],
)
def test_a_question_that_is_not_wholly_accounted_for_is_passed_on(question):
    assert ask(question) is None


def test_the_zone_or_the_setting_says_whose_holidays_they_are():
    assert "October 11th" in ask("when is Thanksgiving", "America/Toronto")
    assert ask("when is Thanksgiving", "America/Toronto", country="US").startswith(
        "Thanksgiving is on Thursday"
    )


@pytest.mark.parametrize("question", ["when is sunset", "when is the next holiday"])
def test_with_no_zone_it_asks_for_one(question):
    assert "tell me your time zone" in ask(question, "UTC")


def test_a_servers_model_is_left_to_translate():
    assert ask("what is cat in French", links={"llm": {"url": "http://server/v1"}}) is None


def test_every_country_can_be_asked_about_by_the_name_that_it_is_given():
    for code in countries.entries():
        assert countries.code_of(countries.name_of(code)) == code
        for question in ("what currency is used in", "what countries border", "what is the language of"):
            assert "None" not in (ask(f"{question} {countries.name_of(code)}") or "")


@given(st.integers(1, 3999))
def test_a_roman_numeral_reads_back_as_its_number(number):
    numeral = ask(f"what is {number} in Roman numerals").partition(" is ")[2].replace(",", "")

    assert ask(f"what number is {numeral}").endswith(f" is {number}.")


@given(
    st.sampled_from(["what is", "when is", "how many grams in", "define", "is", "another word for"]),
    made_of(
        "the|a|of|in|on|0|1/2|9999|0.0|cup|stick|flour|butter|capital|sunset|holiday|Easter"
        "|February 30th|2099|Antarctica|as a fraction|as a decimal|gas mark|Roman numerals|today|to|é|'|%",
        gaps=(" ",),
        most=6,
    ),
)
def test_any_question_gets_a_sentence_or_nothing(opening, rest):
    assert (ask(f"{opening} {rest}") or ".").endswith(".")


def test_no_table_is_loaded_until_it_is_asked():
    program = (
        f"import runpy, sys; runpy.run_path({__file__!r})['ask']('who wrote Emma');"
        "print(*{'astral', 'countryinfo', 'holidays', 'periodictable', 'us'} & set(sys.modules))"
    )

    assert not subprocess.check_output([sys.executable, "-c", program], text=True).strip()


@pytest.mark.parametrize(
    ("home", "answer"),
    [
        ("57.48, -4.22", "The sun sets at 3:4"),
        ("Edinburgh, Scotland", "The sun sets in Edinburgh"),
        ("Perth, Scotland", "The sun sets in London"),
    ],
)
def test_the_sun_sets_at_home_if_that_can_be_placed(home, answer):
    assert ask("when is sunset", weather={"home": home}).startswith(answer)
