"""Published figures on the official test data: Tables 2 to 4 of He et al. (2017), the HCCL paper."""

from semeval.evaluation.language_pairs import CROSS_LINGUAL

_TABLE_2_LANGUAGES = ("en", "de", "it", "fa", "es")


def _label_scores(names: tuple[str, ...], *scores: float) -> dict[str, float]:
    return dict(zip(names, scores, strict=True))


SCORES: dict[str, dict[str, float]] = {
    # The winner. Its de-fa score is the one in its own repository; the HCCL paper has .567.
    "Luminoso": _label_scores(_TABLE_2_LANGUAGES, 0.789, 0.700, 0.741, 0.503, 0.743)
    | _label_scores(CROSS_LINGUAL, 0.763, 0.761, 0.776, 0.598, 0.728, 0.741, 0.598, 0.753, 0.627, 0.604),
    # The cross-lingual scores are the paper's corrected rerun: the official run used mismatched data.
    "HCCL": _label_scores(_TABLE_2_LANGUAGES, 0.687, 0.594, 0.651, 0.436, 0.701)
    | _label_scores(CROSS_LINGUAL, 0.484, 0.554, 0.427, 0.493, 0.408, 0.303, 0.361, 0.350, 0.420, 0.303),
    "NASARI": _label_scores(_TABLE_2_LANGUAGES, 0.682, 0.514, 0.596, 0.405, 0.600),
    "RUFINO": _label_scores(_TABLE_2_LANGUAGES, 0.656, 0.539, 0.476, 0.360, 0.549),
    # The winner for Persian, which the HCCL paper does not list.
    "Mahtab": {"fa": 0.715},
}
"""Official scores, by system and set."""

HCCL_OOVS: dict[str, tuple[int, int, int]] = {
    "en-de": (117, 85, 31),
    "en-es": (71, 46, 11),
    "en-it": (72, 51, 11),
    "en-fa": (120, 68, 27),
    "de-es": (166, 111, 31),  # Printed as 11, which its own -33.1% contradicts.
    "de-it": (156, 110, 27),
    "de-fa": (190, 124, 27),
    "es-it": (119, 80, 8),
    "es-fa": (153, 88, 23),
    "it-fa": (155, 96, 25),
}
"""Table 3: OOVs before transliteration, after it, and after looking up cross-lingual vectors."""
