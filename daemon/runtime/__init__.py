"""Supervised actors and worker processes. Knows nothing of voice."""
