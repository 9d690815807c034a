"""Seeded faults against the real daemon. `docs/reliability.md` says how to run them."""
