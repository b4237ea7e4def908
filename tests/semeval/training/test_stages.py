from dataclasses import dataclass, replace

import pytest

import semeval
from semeval.recipes import BEST, PAPER
from semeval.training.stages import Stage, StageRunner
from smt.common.cache import Cache
from smt.common.store import Model
from smt.executor import SERIAL


@dataclass(frozen=True)
class Settings:
    factor: int = 1


@dataclass(frozen=True, eq=False)
class Total(Model):
    KIND = "total"

    value: int


@pytest.fixture
def run_graph(tmp_path):
    """Returns the result of a two-stage graph in a new process's runner, and the stages that were trained."""

    def run(settings=Settings(), offset=0, text="1"):
        trained = []

        def read_total(path, settings) -> Total:
            trained.append("read")
            return Total(int(path.read_text()) * settings.factor)

        def add_offset(total, offset) -> Total:
            trained.append("add")
            return Total(total.value + offset)

        (tmp_path / "input").write_text(text)
        stage = Stage("add", add_offset, Stage("read", read_total, tmp_path / "input", settings), offset)
        return StageRunner(Cache(tmp_path / "cache"), SERIAL).run_stage(stage).value, trained

    assert run() == (1, ["read", "add"])
    return run


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, (1, [])),
        ({"offset": 2}, (3, ["add"])),
        ({"settings": Settings(5)}, (5, ["read", "add"])),
        ({"text": "7"}, (7, ["read", "add"])),
    ],
)
def test_change_retrains_only_dependent_stages(run_graph, change, expected):
    assert run_graph(**change) == expected


def test_changed_dictionary_setting_rebuilds_the_dictionary(tmp_path):
    (tmp_path / "lexicons").mkdir()
    (tmp_path / "lexicons/mine.eo-en.tsv").write_text("hundo\tdog\nhundo\thound\nkato\tcat\n")
    confidences = []
    for exponent in (0.5, 3):
        recipe = replace(BEST, dictionary=replace(BEST.dictionary, fanout_exponent=exponent)).without(["decoder"])
        confidences.append(semeval.load(corpora=tmp_path, recipe=recipe).explain("eo:hundo", "en:dog").first.confidence)
    assert confidences[0] > confidences[1]


def test_signature_depends_on_nested_settings(toy_corpora):
    changed = replace(PAPER, translation=replace(PAPER.translation, decoder_weight=0.5))
    first, same, second = (
        semeval.load(corpora=toy_corpora, recipe=recipe).signature for recipe in (PAPER, PAPER, changed)
    )
    assert first == same != second
