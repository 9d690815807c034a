"""A household's requests, in which whatever is set is later used up or taken back."""

THINGS = ["milk", "bread", "apples", "coffee", "butter", "rice", "onions", "cheese", "soap", "lemons"]
PLACES = ["France", "Italy", "Japan", "Spain", "Egypt", "Canada", "Peru", "Norway"]
TOPICS = ["the moon", "honey bees", "volcanoes", "the ocean", "rainbows", "chess"]


def errands(random):
    """Requests without end, a few that belong together at a time."""
    while True:
        thing, (a, b) = random.choice(THINGS), random.sample(range(2, 60), 2)
        yield from random.choice(
            [
                [f"What is the capital of {random.choice(PLACES)}?"],
                [f"Tell me about {random.choice(TOPICS)}."],
                [f"What is {a} times {b}?", "What time is it?"],
                [f"How many kilometres is {a} miles?"],
                [f"Set a timer for {a} minutes.", "How long is left on the timer?", "Cancel the timer."],
                ["Set a timer for two seconds."],
                [f"Set an alarm for {a % 11 + 1} a.m.", "Cancel the alarm."],
                [f"Add {thing} to my shopping list.", "What is on my list?", f"Take {thing} off my list."],
                [f"Remember that we keep the {thing} in the cellar.", f"Forget where we keep the {thing}."],
                [f"Set the volume to {a + 40}."],
            ]
        )
