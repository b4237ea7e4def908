import pytest

from smt.corpus.coded import Corpus
from smt.decode import Decoder
from smt.lm import LanguageModel
from smt.phrases import PhraseTable, Translation
from smt.system import Translator
from translit import Integration, Transliterator, integrate, transliterate_oov_words

CANDIDATES = {"ρ": [("rom", 0.42), ("rome", 0.4), ("room", 0.18)], "rejected": []}


@pytest.fixture(scope="module")
def decoder():
    entries = [("εν", "at", 0.6), ("εν", "in", 0.4), ("ζω", "live", 1.0), ("γ", "ρ", 1.0)]
    table = PhraseTable.from_entries(Translation((f,), (e,), (p,) * 4) for f, e, p in entries)
    text = ["live in rome"] * 9 + ["live at home", "live at sea", "live at ease"] * 4 + ["a room", "at rome is odd"]
    return Decoder(table, LanguageModel.train(Corpus.of(map(str.split, text)), 3))


@pytest.mark.parametrize(
    ("method", "expected"),
    [("none", "live at ρ"), ("replace", "live at rom"), ("choose", "live at rome"), ("decode", "live in rome")],
)
def test_each_method_gives_its_expected_translation(decoder, method, expected):
    nbest_lists = integrate(decoder, [["ζω", "εν", "ρ"], [], ["rejected"]], CANDIDATES, method)
    assert [" ".join(best.tokens) for (best,) in nbest_lists] == [expected, "", "rejected"]
    assert nbest_lists[0][0].unknown == ((2, 2),)


@pytest.mark.parametrize("method", [Integration.CHOOSE, Integration.DECODE])
def test_an_n_best_list_ranks_the_candidates(decoder, method):
    (hypotheses,) = integrate(decoder, [["ρ"]], CANDIDATES, method, nbest=3)
    assert {hypothesis.tokens for hypothesis in hypotheses} == {("rom",), ("rome",), ("room",)}
    assert hypotheses[0].score > hypotheses[1].score > hypotheses[2].score


def test_translation_identical_to_an_oov_word_is_not_replaced(decoder):
    ((best,),) = integrate(decoder, [["γ", "ρ"]], CANDIDATES, Integration.REPLACE)
    assert sorted(best.tokens) == ["rom", "ρ"]


def test_only_words_of_the_source_script_get_candidates(model):
    assert list(transliterate_oov_words(model, ["καλιμα", "paris", "1984", "καλιμα7", "?", "α" * 50])) == ["καλιμα"]
    assert transliterate_oov_words(Transliterator(), ["καλιμα"]) == {}


def test_within_one_script_the_word_itself_is_a_candidate():
    model = Transliterator.train([("kana", "cana"), ("naka", "naca"), ("ank", "anc"), ("anna", "kanna")])
    assert [candidate.word for candidate in transliterate_oov_words(model, ["kaka"])["kaka"][:2]] == ["caca", "kaka"]


@pytest.mark.parametrize(
    ("method", "name"), [("none", "καλιμα"), ("replace", "kalima"), ("choose", "kalima"), ("decode", "kalima")]
)
def test_the_command_translates_line_for_line(cli, decoder, model_directory, tmp_path, method, name):
    Translator(decoder.table, decoder.lm).save(tmp_path)
    result = cli(
        "translit", "translate", tmp_path, model_directory, "--integration", method, stdin="ζω εν καλιμα\n\n42\n"
    )
    assert result.stdout == f"live at {name}\n\n42\n"
