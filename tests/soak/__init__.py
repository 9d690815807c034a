"""Long runs, in which nothing may grow. `docs/reliability.md` says how to run them."""
