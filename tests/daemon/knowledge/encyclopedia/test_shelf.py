"""Real archives, read by libzim and ranked by the real cross-encoder."""

import os

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from harken.config.schema import Settings
from harken.daemon.knowledge.case import Case
from harken.daemon.knowledge.encyclopedia.article import read_article
from harken.daemon.knowledge.encyclopedia.ranker import Ranker
from harken.daemon.knowledge.encyclopedia.shelf import Shelf
from harken.daemon.models import store, zim
from tests.rig.waiting import wait_for
from tests.rig.zim import ISLAND, write_archive


@pytest.fixture(scope="module")
def ranker():
    return store.fetch(store.locate("ranker", Settings().models.ranker))


@pytest.fixture(scope="module")
def island(tmp_path_factory):
    return write_archive(tmp_path_factory.mktemp("zim") / "island.zim")


class Reader:
    def __init__(self, ranker, *paths):
        self.events = []
        archives = [store.Model("archive", str(path), "libzim", path) for path in paths]
        self.shelf = Shelf(archives, ranker, self.events.append)

    @property
    def problem(self):
        return [event.problem for event in self.events if event.part == "archives"][-1]

    def ask(self, question):
        with self.shelf.consulted() as encyclopedia:
            if opening := encyclopedia.opening(question):
                return opening.text
            finding = Case(question, excerpts=encyclopedia.search(question, ())).likely()
        return finding and finding.text


def test_an_article_is_its_introduction_with_its_dates_and_its_infobox():
    assert read_article("Ottilie Brandvold (engineer)", ISLAND["Ottilie Brandvold"]).sentences == (
        "Ottilie Marit Brandvold was a Tessaly engineer who built lighthouses.",
        "Ottilie Brandvold patented the Brandvold lens in 1904.",
        "Ottilie Brandvold was born on 3 May 1871.",
        "Ottilie Brandvold died on 9 June 1950.",
        "Ottilie Brandvold, born: 3 May 1871, Port Quillon.",
    )


@given(
    st.lists(st.sampled_from(["<p>", "</p>", "<table>", "<th>", "</td>", "<![", "(", "\x1b", "Word. ", "<"]))
)
@example(["<p>", "<![[", "Word. "])
def test_any_markup_gives_only_short_printable_sentences(parts):
    for sentence in read_article("Title", "".join(parts)).sentences:
        assert sentence.isprintable()
        assert len(sentence.split()) <= 50


def test_the_ranker_scores_as_its_model_card_says(ranker):
    sentences = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ]
    scores = Ranker(ranker.path).scores("How many people live in Berlin?", sentences)
    assert scores == pytest.approx([8.607, -4.320], abs=0.2)  # Its weights are rounded.


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("who was brandvold", "Ottilie Marit Brandvold was a Tessaly engineer"),
        ("where is Tessaly", "Tessaly is an island in the North Atlantic."),
        ("when did Ottilie Brandvold die", "9 June 1950"),
        ("when was the Quillon Bridge opened", "Quillon Bridge was opened in 1932."),
        ("what is the highest point of Tessaly", "Mount Orrin"),
    ],
)
def test_it_quotes_the_sentence_that_answers(ranker, island, question, answer):
    assert answer in Reader(ranker, island).ask(question)


@pytest.mark.parametrize("question", ["what is Orrin", "how many people live on Tessaly", 'AND "( *'])
def test_it_has_no_answer_where_the_archive_has_none(ranker, island, question):
    assert Reader(ranker, island).ask(question) is None


def test_an_archive_with_no_full_text_index_is_read_by_its_titles(ranker, tmp_path):
    archive = write_archive(tmp_path / "plain.zim", indexed=False)
    assert "1932" in Reader(ranker, archive).ask("when was the Quillon Bridge opened")


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda path, sound: path.write_bytes(sound[: len(sound) // 2]), "cut short"),
        (lambda path, sound: path.write_text("<html>Not found</html>"), "not a Kiwix ZIM file"),
        (lambda path, sound: write_archive(path, language="deu"), "another language (deu)"),
        (lambda path, sound: os.mkfifo(path), "not a file"),
        (lambda path, sound: None, "missing"),
    ],
)
def test_a_bad_archive_is_named_and_the_others_go_on(ranker, island, tmp_path, spoil, fault):
    spoil(bad := tmp_path / "bad.zim", island.read_bytes())
    reader = Reader(ranker, bad, island)
    assert str(bad) in reader.problem
    assert fault in reader.problem
    assert "island" in reader.ask("what is Tessaly")


def test_one_wrong_byte_is_found_and_a_mended_file_is_taken_back(ranker, island, tmp_path):
    data = bytearray(island.read_bytes())
    data[len(data) // 2] ^= 1
    (file := tmp_path / "worn.zim").write_bytes(data)
    assert zim.is_whole(island)
    reader = Reader(ranker, file)
    wait_for(lambda: "damaged" in reader.problem, "the check", patience=60)
    assert reader.ask("what is Tessaly") is None
    file.unlink()
    file.write_bytes(island.read_bytes())
    assert "island" in reader.ask("what is Tessaly")
    assert not reader.problem
