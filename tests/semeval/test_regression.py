"""Pinned per-pair scores. After an intended change of scores, run with PIVOTSIM_UPDATE_SCORES=1 to pin the new ones."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import semeval

PINNED_PATH = Path(__file__).with_name("pinned_scores.json")


def check_scores(system, dataset, key):
    pinned = json.loads(PINNED_PATH.read_text())
    actual = np.nan_to_num(system.scores(dataset.pairs, dataset.languages), nan=system.neutral_score)
    if os.environ.get("PIVOTSIM_UPDATE_SCORES"):
        pinned[key] = actual.round(5).tolist()
        rows = (f"{json.dumps(name)}: {json.dumps(scores)}" for name, scores in pinned.items())
        PINNED_PATH.write_text("{\n" + ",\n".join(rows) + "\n}\n")
        pytest.skip("the scores were pinned anew")
    # The table's int8 rounding depends on the BLAS kernel and its thread count, which moves a few scores slightly.
    errors = np.abs(actual - pinned[key])
    assert np.median(errors) <= 1e-4
    assert errors.max() <= 0.01


@pytest.mark.parametrize("name", ["en", "de", "es", "it", "fa", "de-fa"])
def test_sample_scores_match_pinned_scores(system, name):
    (dataset,) = semeval.read_sample(semeval.parse_language_pairs(name))
    check_scores(system, dataset, f"sample/{name}")


def test_trial_scores_match_pinned_scores(system, shared_data):
    for dataset in semeval.read_task(shared_data / "SemEval17-Task2", semeval.parse_language_pairs("all"), "trial"):
        check_scores(system, dataset, f"trial/{dataset.name}")
