"""A household's requests, in which whatever is set is later used up or taken back."""

from itertools import chain, count

from tests.rig.furniture import LATE, SONG

THINGS = ["milk", "bread", "apples", "coffee", "butter", "rice", "onions", "cheese", "soap", "lemons"]
PLACES = ["France", "Italy", "Japan", "Spain", "Egypt", "Canada", "Peru", "Norway"]
TOPICS = ["the moon", "honey bees", "volcanoes", "the ocean", "rainbows", "chess"]
NEEDED_TOOLS = {"action.set", "calendar.read", "media.play", "news.read", "weather.get"}
"""A run in which one of these never ran has not worn its part."""


def errands(random):
    """Requests without end."""
    return chain.from_iterable(one_round(random) for _ in count())


def one_round(random):
    """Every kind of errand once, in any order. Each is a few requests that belong together."""
    thing, (a, b) = random.choice(THINGS), random.sample(range(2, 60), 2)
    kinds = [
        [f"What is the capital of {random.choice(PLACES)}?"],
        [f"Tell me about {random.choice(TOPICS)}."],
        ["When was the Quillon Bridge opened?"],
        [f"What is {a} times {b}?", "What time is it?"],
        [f"How many kilometres is {a} miles?"],
        [f"Set a timer for {a} minutes.", "How long is left on the timer?", "Cancel the timer."],
        ["Set a timer for two seconds."],
        [f"Set an alarm for {a % 11 + 1} a.m.", "Cancel the alarm."],
        [f"Add {thing} to my shopping list.", "What is on my list?", f"Take {thing} off my list."],
        [f"Remember that we keep the {thing} in the cellar.", f"Forget where we keep the {thing}."],
        [f"Set the volume to {a + 40}."],
        [f"Set the volume to {b + 40} percent in five seconds."],
        [f"Play {random.choice([SONG, 'rain sounds'])}.", "What is playing?", "Stop the music."],
        ["Will it rain tomorrow?", "Read the headlines.", "What is on my calendar tomorrow?"],
        [LATE, "Never mind."],
    ]
    return [*chain.from_iterable(random.sample(kinds, len(kinds)))]
