import io
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.common.vocabulary import Vocabulary
from smt.corpus import coded
from smt.corpus.coded import Bitext, Corpus
from smt.corpus.links import Links, count_links
from smt.errors import InputError

SENTENCES = st.lists(st.lists(st.sampled_from(["a", "B", "b", "<s>", "سگ"]), max_size=6), max_size=12)


@given(SENTENCES)
def test_corpus_round_trips_its_sentences(sentences):
    corpus = Corpus.of(sentences)
    assert list(corpus) == sentences
    assert list(corpus.select(range(len(corpus))[::-2])) == sentences[::-2]
    assert list(corpus.map_tokens(str.lower)) == [[word.lower() for word in sentence] for sentence in sentences]
    assert [row for shard in corpus.split_shards(4) for row in Corpus(corpus.vocabulary, *shard)] == sentences
    assert dict(zip(corpus.vocabulary, corpus.count_tokens(), strict=True)) == Counter(w for s in sentences for w in s)


def test_a_large_corpus_is_mapped_from_disk(monkeypatch):
    monkeypatch.setattr(coded, "_MAX_TOKENS_IN_MEMORY", 100)
    corpus = Corpus.of(["word"] * 2000)
    assert corpus.tokens.flags.writeable
    assert list(corpus) == [list("word")] * 2000


def test_unknown_words_under_a_given_vocabulary():
    assert Corpus.of(["ab"], Vocabulary("b")).tokens.tolist() == [-1, 0]


def test_both_layouts_of_a_bitext(tmp_path):
    for name, text in {"s": "a b\n\nc\n\n", "t": "x\ny\n\n\n", "both": "a b ||| x\n||| y\nc |||\n\n"}.items():
        (tmp_path / name).write_text(text)
    two, one = Bitext.read(tmp_path / "s", tmp_path / "t"), Bitext.read(tmp_path / "both")
    assert (list(one.source), list(one.target)) == (list(two.source), list(two.target))
    assert one.get_length_mask(5).tolist() == [True, False, False, False]


@pytest.mark.parametrize("lower", [False, True])
def test_tokenised_text_keeps_no_break_spaces_inside_tokens(tmp_path, lower):
    (tmp_path / "text").write_text("10\xa0000 km\t\u3000 a\fb\n", "utf-8")
    assert list(Corpus.read(tmp_path / "text", lower=lower)) == [["10\xa0000", "km", "\u3000", "a", "b"]]


def test_unusable_pairs_are_skipped_and_counted(caplog):
    bitext = Bitext.of([("ab", "x"), ("", "x"), ("abc", "x")])
    assert list(bitext.select_usable(2).source) == [["a", "b"]]
    assert "Skipped 2 of 3 pairs" in caplog.text
    with pytest.raises(InputError, match="No usable pair among the 3 tuning pairs"):
        bitext.select_usable(1, "tuning pairs")


def test_sides_of_different_length_give_both_counts(tmp_path):
    (tmp_path / "s").write_text("a\nb\nc\n")
    (tmp_path / "t").write_text("a\nb\n")
    with pytest.raises(InputError, match=r"has 3 lines but .*t has 2"):
        Bitext.read(tmp_path / "s", tmp_path / "t")


def test_pharaoh_round_trip(tmp_path):
    text = "0-0 1-12\n\n3-1\n"
    (tmp_path / "links").write_text(text)
    links, written = Links.read(tmp_path / "links"), io.StringIO()
    links.write(written)
    assert list(links) == [[(0, 0), (1, 12)], [], [(3, 1)]]
    assert written.getvalue() == text


def test_invalid_links_are_reported_with_their_line(tmp_path):
    (tmp_path / "links").write_text("0-0\n0-x\n")
    with pytest.raises(InputError, match="line 2"):
        Links.read(tmp_path / "links")
    with pytest.raises(InputError, match="line 2: 0-1 is outside"):
        Links.of([[(0, 0)], [(0, 1)]]).check_bounds(Bitext.of([("a", "x"), ("b", "y")]))


def test_count_links():
    bitext, links = Bitext.of([("ab", "xy"), ("a", "xy")]), Links.of([[(0, 0), (1, 1)], [(0, 0), (0, 1)]])
    assert [*zip(*count_links(bitext, links), strict=True)] == [(0, 0, 2), (0, 1, 1), (1, 1, 1)]
    assert [*zip(*count_links(bitext, links, one_to_one=True), strict=True)] == [(0, 0, 1), (1, 1, 1)]
