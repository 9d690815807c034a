"""Harken, a voice agent that runs wholly on one small computer."""
