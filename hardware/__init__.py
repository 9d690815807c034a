"""Sound cards, the button and lights: protocols, real drivers and fakes."""
