"""The one SQLite file, and the copies that guard it."""
