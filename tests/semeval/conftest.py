import shutil

import pytest

import semeval


@pytest.fixture(scope="package")
def system():
    """The default system, trained from the bundle."""
    return semeval.load()


@pytest.fixture
def toy_corpora(tmp_path, examples):
    """A --corpora directory with the toy German-English bitext."""
    directory = tmp_path / "corpora"
    (directory / "parallel").mkdir(parents=True)
    for language in ("de", "en"):
        shutil.copy(examples / f"toy.{language}", directory / "parallel" / f"toy.de-en.{language}")
    return directory
