import numpy as np
import pytest

from smt.corpus.coded import Bitext
from smt.corpus.links import Links
from smt.executor import Executor
from smt.lm import LanguageModel
from smt.phrases import PhraseSettings, PhraseTable, Smoothing, aligned


def test_cluster_gives_the_local_table_and_language_model(examples, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(aligned, "SHARD_TOKENS", 2000)
    bitext = Bitext.read(examples / "toy.de", examples / "toy.en")
    links = Links.of(
        [(index, index) for index in range(min(map(len, pair)))]
        for pair in zip(bitext.source, bitext.target, strict=True)
    )

    def train_arrays(executor):
        table = PhraseTable.train(bitext, links, PhraseSettings(smoothing=Smoothing.KNESER_NEY), executor)
        return [*table.arrays, *LanguageModel.train(bitext.target, 4, executor).arrays]

    expected = train_arrays(Executor(1))
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert all(
            map(np.array_equal, train_arrays(Executor(scheduler=cluster.scheduler_address)), expected, strict=True)
        )
