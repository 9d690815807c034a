"""Decides what a request means. No threads, no clock and no side effects: `interpreter` is the way in."""
