import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from smt.common.cache import Cache, compute_digest, hash_contents
from smt.common.store import Model


@dataclass(frozen=True)
class Stage(Model):
    KIND = "stage"

    value: int


@dataclass(frozen=True)
class Settings:
    weight: float = 1.0
    nested: Settings | None = None


def test_cache_builds_once_and_rebuilds_a_corrupt_entry(tmp_path):
    built_keys = []

    def get_value(key):
        return Cache(tmp_path).get_or_build(Stage, "stage", key, lambda: built_keys.append(key) or Stage(key)).value

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(get_value, [1, 1, 1, 2])) == [1, 1, 1, 2]
    assert sorted(built_keys) == [1, 2]
    for manifest in tmp_path.glob("*/model.json"):
        manifest.write_text("{")
    assert (get_value(1), len(built_keys)) == (1, 3)


def test_entry_is_keyed_by_name_nested_settings_and_format_version(tmp_path, monkeypatch):
    cache, key = Cache(tmp_path), Settings(nested=Settings())
    cache.get_or_build(Stage, "stage", key, lambda: Stage(7))
    assert cache.find(Stage, "stage", Settings(nested=Settings())) == Stage(7)
    assert cache.find(Stage, "other", key) is None
    assert cache.find(Stage, "stage", Settings(nested=Settings(weight=2.0))) is None
    monkeypatch.setattr(Stage, "VERSION", 2)
    monkeypatch.setattr(Stage, "migrate_fields", lambda fields, version: fields)
    assert cache.find(Stage, "stage", key) is None


def test_digests_depend_on_content_only(tmp_path):
    (path := tmp_path / "corpus").write_text("abc")
    digest, status = hash_contents([path]), path.stat()
    path.write_text("abd")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert hash_contents([path]) != digest
    path.write_text("abc")
    assert hash_contents([path.rename(tmp_path / "renamed")]) == digest
    assert hash_contents([np.arange(2), np.arange(2, 4)]) != hash_contents([np.arange(1), np.arange(1, 4)])
    assert compute_digest({"a": 1, "b": 2}) == compute_digest({"b": 2, "a": 1})
