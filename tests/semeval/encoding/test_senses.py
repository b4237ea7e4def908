import numpy as np
import pytest

from embeddings.vectors import Vectors, l2_normalise
from scripts.bundle.english.distillation import DistillationSettings, TeacherEmbeddings, distil_terms
from scripts.bundle.english.files import write_record
from scripts.bundle.english.inventory import STOP_WORD_COUNT, build_inventory, list_terms
from semeval import bundle
from semeval.bundle import Lemma, Relation, Synset
from semeval.encoding import precomputed
from semeval.encoding.distilled import decode_term_vectors
from semeval.encoding.precomputed import SenseInventory, load_record, load_terms
from semeval.encoding.relations import ATTRIBUTE_SCALE, Attribute
from semeval.encoding.senses import add_senses, get_sense_name
from semeval.encoding.settings import SenseSettings

WORDS = [f"w{index}" for index in range(STOP_WORD_COUNT)]
WORDS += ["sofa", "couch", "sofas", "seat", "rock", "thing", "day", "bed", "rise", "fall", "kind", "unkind", "turkey"]


def make_synset(names, *relations, part_of_speech="n"):
    lemmas = tuple(Lemma(name, 1, 0) for name in names.split(", "))
    return Synset(f"0-{part_of_speech}", lemmas, tuple(Relation(*relation) for relation in relations), "a thing")


SYNSETS = [
    make_synset("thing"),
    make_synset("seat", ("hypernym", 0)),
    make_synset("sofa, couch, day bed", ("hypernym", 1)),
    make_synset("rock, turkey", ("hypernym", 0)),
    make_synset("rise", ("antonym", 5), part_of_speech="v"),
    make_synset("fall", ("antonym", 4), part_of_speech="v"),
    make_synset("Anatolia, Turkey", ("instance_hypernym", 0)),
]
TERMS, IS_WORD_KEPT = list_terms(WORDS, SYNSETS, [])
INVENTORY = build_inventory(TERMS, SYNSETS, [("rise", "fall")])


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    vectors = Vectors.from_words(TERMS, random.normal(size=(len(TERMS), 300))).normalise_rows()
    glosses = l2_normalise(random.normal(size=(len(SYNSETS), 100)).astype(np.float32))
    return add_senses(vectors, list(map(get_sense_name, SYNSETS)), INVENTORY, glosses, SenseSettings())


def list_entries(table, matrix, key):
    return {table.terms[column]: weight for column, weight in matrix.get_row(table.terms.get_id(key))}


def test_wordnet_moves_synonyms_and_inflections_closer(table):
    sofa, couch, day_bed, sofas, rise = table.get_row_vectors(
        table.terms.encode(["sofa", "couch", "day bed", "sofas", "rise"])
    )
    assert sofa @ sofa == pytest.approx(1, abs=0.01)
    assert min(sofa @ couch, sofa @ day_bed, sofa @ sofas) > 0.3 > sofa @ rise


def test_letter_case_selects_the_sense(table):
    lower, capitalised = (list_entries(table, table.senses, key) for key in ("turkey", "Turkey"))
    assert (max(lower, key=lower.get), max(capitalised, key=capitalised.get)) == ("rock#n1", "anatolia#n1")


def test_relations_hold_ancestors_antonyms_and_attributes(table):
    ancestors = list_entries(table, table.relations.hypernyms, "sofa#n1")
    assert sorted(ancestors, key=ancestors.get) == ["thing#n1", "seat#n1", "sofa#n1"]
    for key, expected in ("fall", "rise"), ("rise#v1", "fall#v1"), ("unkind", "kind"):
        assert list(list_entries(table, table.relations.antonyms, key)) == [expected]
    rise, anatolia, unknown = (
        table.relations.attributes[table.terms.encode(["rise", "anatolia", "w0"])] / ATTRIBUTE_SCALE
    )
    assert (rise[Attribute.VERB], rise[Attribute.NOUN], anatolia[Attribute.NAME]) == (1, 0, 1)
    assert (unknown[Attribute.IN_WORDNET], unknown[Attribute.NOUN]) == (0, 1)


def test_inventory_survives_its_file(tmp_path):
    write_record(INVENTORY, tmp_path)
    np.testing.assert_equal(load_record(SenseInventory, tmp_path), INVENTORY)


def test_distilled_vectors_keep_what_only_the_teacher_knows():
    random = np.random.default_rng(0)
    static = l2_normalise(random.normal(size=(len(WORDS), 10)).astype(np.float32))
    teacher = l2_normalise(random.normal(size=(len(TERMS), 30)).astype(np.float32))
    pairs = TERMS.encode(["w1", "w3"]), TERMS.encode(["w2", "day bed"])
    teacher[pairs[0]] = teacher[pairs[1]]
    settings = DistillationSettings(dimension=30, teacher_dimension=25, teacher_weights=(3,))
    teachers = [TeacherEmbeddings(np.arange(len(TERMS)), teacher)]
    codes = distil_terms(TERMS.words, static, IS_WORD_KEPT, teachers, INVENTORY, settings)
    vectors = decode_term_vectors(TERMS.words, static, codes, INVENTORY.inflections)
    assert np.vecdot(vectors[pairs[0]], vectors[pairs[1]]).min() > 0.7 > np.abs(vectors[10:20] @ vectors[0]).max()


def test_bundled_rows_end_with_the_senses_of_wordnet_and_the_encyclopedia():
    synsets, inventory = bundle.wordnet() + bundle.encyclopedia(), load_record(SenseInventory, precomputed.DIRECTORY)
    assert load_terms(precomputed.DIRECTORY)[-inventory.synset_count :] == list(map(get_sense_name, synsets))
    assert inventory.relation_counts.tolist() == [len(synset.relations) for synset in synsets]
    assert synsets[1].lemmas[0].name == "physical entity"
