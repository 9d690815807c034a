"""Deciding what to say and do."""
