from tests.daemon.agent.conftest import gguf, vocabulary  # noqa: F401
