"""Real sound, a real daemon and a real systemd, for tests on a computer with no board."""
