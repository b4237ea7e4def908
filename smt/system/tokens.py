"""The tokens of a translator for raw text, which training and translation must agree on."""

from smt.corpus.normalise import normalise_and_lowercase
from smt.corpus.tokenise import TOKENISER_VERSION, Tokeniser


def build_tokenisers(
    languages: tuple[str, str] | None, version: int = TOKENISER_VERSION
) -> tuple[Tokeniser, Tokeniser] | tuple[None, None]:
    """Return the tokenisers with which to read the source and target text of a system for `languages`.

    The target's keeps zero-width joiners, so that the recaser can restore them. Without `languages` both are None.
    """
    if not languages:
        return None, None
    return Tokeniser(languages[0], version), Tokeniser(languages[1], version, keep_joiners=True)


def make_lookup_key(token: str, language: str | None) -> str:
    """Return `token` as the phrase table and the language model have it: normalised for `language`, in lower case."""
    return normalise_and_lowercase(token, language).replace(" ", "") or token
