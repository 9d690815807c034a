"""The control socket. A client sends one line of JSON, and reads lines of JSON until it closes."""
