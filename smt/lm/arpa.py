"""The ARPA text format of back-off language models: its special tokens, and the writer."""

import math
import re

import numpy as np

from smt.common.arrays import Bytes, Int64s
from smt.common.intrinsics import int64
from smt.common.jit import jit_entry, jit_internal
from smt.common.progress import track_task
from smt.common.vocabulary import Vocabulary
from smt.corpus.escapes import escape, unescape
from smt.executor import Executor
from smt.io.paths import AnyPath
from smt.io.streams import open_output
from smt.lm.trie import BEGIN, END, UNKNOWN, Trie, compute_level_offsets
from smt.plaintext.decimals import MINUS, POINT, ZERO, pack_eight_digits, write_eight_bytes, write_integer
from smt.plaintext.fields import NEWLINE, TAB
from smt.plaintext.printing import TokenBytes, iter_line_batches, write_token

SPECIAL_TOKENS = {"<s>": BEGIN, "</s>": END, "<unk>": UNKNOWN, "<UNK>": UNKNOWN}
LN_10 = math.log(10)
MIN_LOG10_PROBABILITY = -100  # KenLM's value for unknown words in a model without <unk>
DECIMAL_PLACES = 7
MAX_NUMBER_BYTES = len("-100.0000000\t")

_ESCAPED_SPECIAL_TOKEN = re.compile(r"&(amp;)*lt;(s|/s|unk|UNK)&(amp;)*gt;")


def escape_token(word: str, escaped: bool = False) -> str:
    """Return `word` as an ARPA file has it: unchanged, unless it resembles a special token or the file is `escaped`."""
    return escape(word) if escaped or word in SPECIAL_TOKENS or _ESCAPED_SPECIAL_TOKEN.fullmatch(word) else word


def unescape_token(token: str, escaped: bool = False) -> str:
    """Return the word for a `token` of an ARPA file: the inverse of `escape_token`."""
    return unescape(token) if escaped or _ESCAPED_SPECIAL_TOKEN.fullmatch(token) else token


def write_arpa(path: AnyPath | None, vocabulary: Vocabulary, trie: Trie, escaped: bool, executor: Executor) -> None:
    """Write `trie` to `path` (None is standard output), with all of Moses' escapes if `escaped`."""
    token_bytes = TokenBytes.from_tokens(
        ["<s>", "</s>", "<unk>", *(escape_token(word, escaped) for word in vocabulary)]
    )
    offsets = compute_level_offsets(trie)
    order = len(offsets) - 2
    with open_output(path, binary=True) as stream, track_task("Writing n-grams", offsets[-1] - 1) as advance:
        stream.write(b"\\data\\\n")
        stream.writelines(b"ngram %d=%d\n" % (n, offsets[n + 1] - offsets[n]) for n in range(1, order + 1))
        for length in range(1, order + 1):
            stream.write(b"\n\\%d-grams:\n" % length)
            max_line_bytes = length * token_bytes.get_max_length() + 2 * MAX_NUMBER_BYTES
            tasks = iter_line_batches(offsets[length], offsets[length + 1], max_line_bytes)
            for line_count, text in executor.local.map(_format_lines, tasks, trie, token_bytes, length, length < order):
                stream.write(text.data)
                advance(line_count)
        stream.write(b"\n\\end\\\n")


def _format_lines(
    task: tuple[int, int, int], trie: Trie, token_bytes: TokenBytes, length: int, with_backoffs: bool
) -> tuple[int, Bytes]:
    start, stop, capacity = task
    path = [start]
    while len(path) < length:
        path.insert(0, int(trie.children.searchsorted(np.int32(path[0]), "right")) - 1)
    text = np.empty(capacity, np.uint8)
    return stop - start, text[: _write_ngrams(trie, token_bytes, np.array(path), stop, with_backoffs, text)]


@jit_entry
def _write_ngrams(
    trie: Trie, token_bytes: TokenBytes, path: Int64s, stop: int, with_backoffs: bool, text: Bytes
) -> int:
    """Write the nodes `path[-1]` to `stop`, and return the byte count. `path` has the nodes of the first's prefixes."""
    offset, last = int64(0), len(path) - 1
    for node in range(path[last], stop):
        path[last] = node
        for level in range(last, 0, -1):
            while trie.children[np.uint64(path[level - 1] + 1)] <= path[level]:
                path[level - 1] += 1
        offset = _write_log10(trie.probabilities[node], text, offset)
        text[offset] = TAB
        offset += 1
        for prefix in path:
            offset = write_token(token_bytes, trie.words[np.uint64(prefix)] - BEGIN, text, offset)
        if with_backoffs:
            text[offset - 1] = TAB
            offset = _write_log10(trie.backoffs[node], text, offset) + 1
        text[offset - 1] = NEWLINE
    return offset


@jit_internal
def _write_log10(natural_log: float, text: Bytes, offset: int) -> int:
    if natural_log == 0:
        text[offset] = ZERO
        return offset + 1
    text[offset] = MINUS
    digits = int(min(abs(natural_log) * (1 / LN_10), -MIN_LOG10_PROBABILITY) * 10**DECIMAL_PLACES + 0.5)
    offset = write_integer(digits // 10**DECIMAL_PLACES, text, offset + (natural_log < 0))
    write_eight_bytes(pack_eight_digits(digits % 10**DECIMAL_PLACES), text, offset)
    text[offset] = POINT  # overwrites the leading zero of the eight digits
    return offset + 1 + DECIMAL_PLACES
