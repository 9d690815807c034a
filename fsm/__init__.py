"""One table an actor: states and transitions as data, with no I/O, threads or clock."""
