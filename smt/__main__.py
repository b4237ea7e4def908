"""``python -m smt``: each stage of phrase-based translation as a command."""

from smt.commands import align, links, lm, phrases, project, tokenise, translate
from smt.common import cli

app = cli.make_app("Phrase-based translation: word links, phrase tables, language models, tuning and decoding.")
for commands in (translate, tokenise, align, links, project, phrases, lm):
    app.add_typer(commands.app)

if __name__ == "__main__":
    cli.run_app(app)
