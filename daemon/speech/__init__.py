"""Hearing and speaking: voice activity, recognizers, the voice, and text for speech."""
