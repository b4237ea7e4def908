import os
import random
import signal

import pytest

from smt import Bitext, Executor, InputError, Tokeniser, system
from smt.common.cache import hash_contents

distributed = pytest.importorskip("distributed")


class WorkerKillingExecutor(Executor):
    """Kills the process `worker_pid` during the third call of `map`."""

    call_count = 0
    worker_pid = None

    def map(self, function, shards, *shared):
        self.call_count += 1
        for result in super().map(function, shards, *shared):
            if self.call_count >= 3 and self.worker_pid:
                os.kill(self.worker_pid, signal.SIGKILL)
                self.worker_pid = None
            yield result


def test_a_cluster_that_loses_a_worker_gives_the_local_model(examples, tmp_path):
    """The text is long enough for several shards."""
    lines = {side: (examples / f"toy.{side}").read_text("utf-8").splitlines() for side in ("de", "en")}
    rows = random.Random(0).choices(range(400), k=40_000)
    for side in lines:
        (tmp_path / side).write_text("".join(f"{lines[side][row]}\n" for row in rows), "utf-8")

    def train_and_translate(executor, name):
        bitext = Bitext.read(tmp_path / "de", tmp_path / "en", (Tokeniser("de"), Tokeniser("en")), executor=executor)
        translator = system.train(bitext, bitext.select(range(30)), languages=("de", "en"), executor=executor)
        translator.save(tmp_path / name)
        digest = hash_contents(sorted((tmp_path / name).rglob("*.npy")))
        return digest, translator.weights, translator.translate(lines["de"], executor=executor)

    expected = train_and_translate(Executor(2), "local")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        executor = WorkerKillingExecutor(scheduler=cluster.scheduler_address)
        executor.worker_pid = min(client.run(os.getpid).values())
        assert train_and_translate(executor, "cluster") == expected
        assert executor.worker_pid is None


def test_invalid_scheduler_address_is_rejected():
    with pytest.raises(InputError, match="dask scheduler"):
        list(Executor(scheduler="nonsense://127.0.0.1").map(abs, [1]))
