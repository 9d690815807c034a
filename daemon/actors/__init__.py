"""One file an actor, beside the messages that it accepts."""
