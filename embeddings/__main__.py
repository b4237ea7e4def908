"""``python -m embeddings``: train word vectors, map them across languages, evaluate them and plot them."""

from embeddings.commands import bilingual, evaluate, monolingual, plots, transform, word_links
from smt.common import cli

app = cli.make_app("Word vectors: train them, map them across languages, evaluate them and plot them.")
for module in (monolingual, bilingual, transform, evaluate, word_links, plots):
    app.add_typer(module.app)

if __name__ == "__main__":
    cli.run_app(app)
