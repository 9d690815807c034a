import numpy as np
import pytest

from harken.daemon.nlu.intent import classifier
from harken.daemon.nlu.intent.embedding import Embedder
from harken.daemon.nlu.intent.learnt import CACHES_KEPT, Learnt, cached, flat

SENTENCES = {"cat": ["feed the cat", "the cat is hungry"], "door": ["open the door", "let me in"]}


class Pupil:
    """Learns four sentences through the cache, and counts how often it had to."""

    def __init__(self, model):
        self.embedder, self.lessons = Embedder(model), 0

    def label(self, cache, key="key"):
        model = cached(cache, self.embedder, key, self._learn).model
        return list(SENTENCES)[model.scores(self.embedder.embed("give the kitten food"), set()).argmax()]

    def _learn(self, embed):
        self.lessons += 1
        vectors = embed(flat(SENTENCES))
        return Learnt(SENTENCES, {}, vectors, classifier.train(vectors, [set()] * 4, [0, 0, 1, 1], 2))


@pytest.fixture
def pupil(meaning_model):
    return Pupil(meaning_model)


@pytest.mark.parametrize(("damaged", "lessons"), [([], 1), ([".npz"], 1), ([".npz", ".spare"], 2)])
def test_a_damaged_cache_is_learnt_again_unless_its_spare_is_sound(pupil, tmp_path, damaged, lessons):
    pupil.label(tmp_path)
    for file in tmp_path.iterdir():
        if file.suffix in damaged:
            file.write_bytes(file.read_bytes()[:-500])
    assert pupil.label(tmp_path) == "cat"
    assert pupil.lessons == lessons


def test_a_cache_that_cannot_be_written_costs_only_time(pupil, tmp_path, caplog):
    (tmp_path / "file").touch()
    assert pupil.label(tmp_path / "file" / "cache") == "cat"
    assert "Cannot write" in caplog.text


def test_a_sentence_is_embedded_only_once_and_old_lessons_are_dropped(pupil, tmp_path, monkeypatch):
    pupil.label(tmp_path)
    embedded, embed = set(), pupil.embedder.embed
    monkeypatch.setattr(pupil.embedder, "embed", lambda text: embedded.add(text) or embed(text))
    for key in range(CACHES_KEPT + 2):
        pupil.label(tmp_path, str(key))
    assert embedded == {"give the kitten food"}
    assert len(list(tmp_path.glob("*.npz"))) == CACHES_KEPT


def test_words_that_always_come_together_share_a_row_and_each_still_counts():
    vectors, labels = np.zeros((4, 2), np.float32), [0, 0, 1, 1]
    model = classifier.train(vectors, [{"kitty", "cat"}] * 2 + [{"door"}] * 2, labels, 2)
    assert model.words["kitty"] == model.words["cat"] != model.words["door"]
    assert model.scores(vectors[0], {"kitty", "cat"}) == pytest.approx(2 * model.scores(vectors[0], {"cat"}))


def test_many_labels_are_told_apart_though_each_block_meets_only_its_rivals():
    random, count = np.random.default_rng(1), 2 * classifier.FEW_LABELS
    centres, labels = random.normal(size=(count, 32)), np.arange(count).repeat(4)
    taught, new = ((centres[labels] + random.normal(0, 0.3, (len(labels), 32))) / 6 for _ in range(2))
    model = classifier.train(taught.astype(np.float32), [set()] * len(labels), list(labels), count)
    assert np.mean([model.scores(vector, set()).argmax() for vector in new] == labels) > 0.98


def test_the_size_of_a_block_changes_nothing_that_is_learnt(monkeypatch):
    random = np.random.default_rng(1)
    vectors, labels = random.normal(size=(40, 8)).astype(np.float32), [row // 10 for row in range(40)]
    words = [{str(word) for word in random.integers(12, size=3)} for _ in labels]
    whole = classifier.train(vectors, words, labels, 4)
    monkeypatch.setattr(classifier, "BLOCK", 7)
    assert classifier.train(vectors, words, labels, 4).weights == pytest.approx(whole.weights, abs=0.01)
