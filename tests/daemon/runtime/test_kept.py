import pytest

from harken.daemon.runtime import kept


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CACHE_DIRECTORY", str(tmp_path))


def test_an_object_is_made_again_only_for_another_key():
    values = [kept.made("list", key, lambda n=n: [n]) for n, key in enumerate("aab")]
    assert values == [[0], [0], [2]]


def test_an_object_of_a_class_that_is_gone_is_made_again():
    kept.save("list", "a", b"cgone\nClass\n.")
    assert kept.made("list", "a", lambda: [1]) == [1]
