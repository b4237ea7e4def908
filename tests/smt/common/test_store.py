import json
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pytest

from smt.common import store
from smt.common.arrays import Float32s, Int32s
from smt.common.cache import Cache
from smt.common.store import UNFINISHED, Model, rename_keys
from smt.common.vocabulary import Vocabulary
from smt.corpus.links import Links
from smt.errors import InputError


class Colour(StrEnum):
    RED = "red"


class Arrays(NamedTuple):
    empty: Int32s
    order: int


@dataclass(frozen=True, eq=False)
class Sample(Model):
    KIND = "sample"

    words: Vocabulary
    matrix: Float32s
    arrays: Arrays
    parts: dict[str, Links | None]
    colours: tuple[Colour, ...]


def make_sample(value=1):
    parts = {"a/b": Links.of([[(0, 1)]]), "c": None}
    matrix = np.full((2, 3), value, np.float32)
    return Sample(Vocabulary(["سگ", "a b"]), matrix, Arrays(np.empty(0, np.int32), np.int64(3)), parts, (Colour.RED,))


def test_round_trip(tmp_path):
    make_sample(0).save(tmp_path)
    make_sample().save(tmp_path)
    model = Sample.load(tmp_path)
    assert (model.words.words, model.matrix.sum(), model.arrays.order) == (["سگ", "a b"], 6, 3)
    assert (list(model.parts["a/b"]), model.parts["c"]) == ([[(0, 1)]], None)
    assert model.colours[0] is Colour.RED
    assert model.matrix.flags.writeable
    assert len(list(tmp_path.glob("arrays-*"))) == 1


def test_no_truncated_file_loads(tmp_path):
    make_sample().save(tmp_path)
    for path in [tmp_path / "model.json", *tmp_path.glob("*/*.npy")]:
        content = path.read_bytes()
        path.write_bytes(content[:-1])
        with pytest.raises(InputError, match="damaged or truncated"):
            Sample.load(tmp_path)
        path.write_bytes(content)


def test_newer_version_and_other_kind_are_rejected(tmp_path):
    make_sample().save(tmp_path)
    with pytest.raises(InputError, match="'sample', but 'links' is needed"):
        Links.load(tmp_path)
    manifest = tmp_path / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 2}))
    with pytest.raises(InputError, match="upgrade pivotsim"):
        Sample.load(tmp_path)


def test_directory_with_other_content_is_not_overwritten(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    for destination in (tmp_path, tmp_path / "thesis.tex"):
        with pytest.raises(InputError, match="holds something other"):
            make_sample().save(destination)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_full_disk_keeps_the_old_model(tmp_path, monkeypatch):
    def raise_disk_full(*arguments, **options):
        raise OSError(28, "No space left on device")

    make_sample(1).save(tmp_path)
    monkeypatch.setattr(store, "save_array", raise_disk_full)
    with pytest.raises(OSError, match="No space"):
        make_sample(2).save(tmp_path)
    assert Sample.load(tmp_path).matrix[0, 0] == 1


@pytest.mark.parametrize("transform", [np.transpose, lambda matrix: matrix[:, ::2], lambda matrix: matrix[0, 1, ...]])
def test_array_of_any_layout_round_trips(tmp_path, transform):
    matrix = transform(np.arange(6, dtype=np.float32).reshape(2, 3))
    replace(make_sample(), matrix=matrix).save(tmp_path)
    assert Sample.load(tmp_path).matrix.tolist() == matrix.tolist()


def test_only_whole_arrays_of_unfinished_stages_are_hard_linked(tmp_path):
    stage = Cache(tmp_path / UNFINISHED).get_or_build(Sample, "stage", 0, make_sample)
    for matrix, link_count in [(stage.matrix, 2), (stage.matrix[1:], 1), (stage.matrix.T, 1)]:
        replace(stage, matrix=matrix).save(tmp_path)
        assert next(tmp_path.glob("arrays-*/matrix.npy")).stat().st_nlink == link_count
        assert Sample.load(tmp_path).matrix.shape == matrix.shape


@dataclass(frozen=True, eq=False)
class OldTable(Model):
    KIND = "table"

    firsts: Int32s


@dataclass(frozen=True, eq=False)
class NewTable(Model):
    KIND, VERSION = "table", 3

    offsets: Int32s
    size: int

    @classmethod
    def migrate_fields(cls, fields, version):
        if version == 1:
            return rename_keys(fields, firsts="offsets")
        return fields | {"size": int(fields["offsets"][-1])}


@dataclass(frozen=True, eq=False)
class Container(Model):
    KIND = "container"

    tables: list[NewTable]


def test_nested_model_is_migrated_through_each_version(tmp_path):
    Container([OldTable(np.array([0, 2, 5], np.int32))]).save(tmp_path)
    (table,) = Container.load(tmp_path).tables
    assert (table.offsets.tolist(), table.size) == ([0, 2, 5], 5)


def test_older_version_without_a_migration_is_rejected(tmp_path, monkeypatch):
    make_sample().save(tmp_path)
    monkeypatch.setattr(Sample, "VERSION", 2)
    with pytest.raises(InputError, match="version 1 of sample has no migration"):
        Sample.load(tmp_path)
