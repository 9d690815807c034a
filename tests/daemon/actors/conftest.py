import pytest

from tests.daemon.actors.world import World


@pytest.fixture
def world():
    with World() as world:
        yield world
        assert world.system.dead_letters() == {}
