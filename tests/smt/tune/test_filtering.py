import pytest

from smt.align import align
from smt.corpus.coded import Bitext
from smt.decode import Decoder
from smt.lm import LanguageModel
from smt.phrases import PhraseSettings, PhraseTable
from smt.tune.filtering import filter_table


@pytest.mark.parametrize("reordering", [True, False])
def test_filtered_table_is_smaller_and_gives_equal_translations(examples, tmp_path, reordering):
    bitext = Bitext.read(examples / "toy.de", examples / "toy.en")
    PhraseTable.train(bitext, align(bitext), PhraseSettings(reordering=reordering)).save(tmp_path)
    table, lm = PhraseTable.load(tmp_path), LanguageModel.train(bitext.target, 2)
    sentences = [*list(bitext.source)[:5], [], ["das", "unbekannte", "buch"]]

    def translate_sentences(table):
        return [
            [hypothesis[:2] for hypothesis in hypotheses] for hypotheses in Decoder(table, lm).translate(sentences, 10)
        ]

    filtered_table = filter_table(table, sentences)
    assert len(filtered_table) < len(table) / 5
    assert translate_sentences(filtered_table) == translate_sentences(table)
