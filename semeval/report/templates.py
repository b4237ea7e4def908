"""Renders the HTML templates of this package."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from semeval.report.formatting import format_correlation, format_percentage


def render_template(name: str, **variables: Any) -> str:
    """Return the template `name` with `variables` escaped. It can inline a style or a script with `include_source`."""
    loader = PackageLoader("semeval.report", ".")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters.update(correlation=format_correlation, percentage=format_percentage)
    environment.policies["json.dumps_kwargs"] = {
        "ensure_ascii": False,
        "separators": (",", ":"),
        "allow_nan": False,
        "check_circular": False,
    }
    return environment.get_template(name).render(
        include_source=lambda source: Markup(loader.get_source(environment, source)[0]), **variables
    )
