"""Migration of stored aligners to the current format."""

from typing import Any

from smt.align.classifier import load_bundled_classifier
from smt.align.statistics import LinkStatistics
from smt.common.store import rename_keys


def migrate_from_version_1(fields: dict[str, Any]) -> dict[str, Any]:
    """Return the stored `fields` in version 2, with empty link statistics. The stored method does not use them."""
    settings = rename_keys(
        fields["settings"],
        ibm1_rounds="ibm1_iteration_count",
        rounds="iteration_count",
        spelling="cognate_prior_weight",
        stray_probability="uniform_link_probability",
    )
    levels = [
        {
            "source": rename_keys(level["source"], rarity="inverse_frequencies"),
            "target": rename_keys(level["target"], rarity="inverse_frequencies"),
            "table": rename_keys(level["lexicon"], table="counts"),
        }
        for level in fields["levels"]
    ]
    id_counts = (len(levels[-1][side]["inverse_frequencies"]) for side in ("source", "target"))
    return {
        "settings": settings,
        "levels": levels,
        "position_models": [rename_keys(model, starts="offsets") for model in fields["positions"]],
        "transition_models": [
            rename_keys(model, stray_probability="uniform_link_probability") for model in fields["jumps"]
        ],
        "statistics": LinkStatistics.allocate(*id_counts),
        "classifier": load_bundled_classifier(),
    }
