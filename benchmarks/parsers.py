"""BLEU from spaCy's parses of a treebank's sentences, beside BLEU from the treebank's own trees. Prints Markdown.

spaCy gets each `# text`, tokenizes it itself, and is told only that it is one sentence. Every output is running text,
split at the treebank's words as `evaluate --detokenized` splits it, and scored by the shared task's BLEU.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click
import spacy
from spacy.tokens import Doc

import imsurreal
from imsurreal.inputs.reader import from_token_list, read_sentences
from imsurreal.realizer.realizer import Realizer
from imsurreal.scoring.bleu import corpus_bleu
from imsurreal.scoring.retokenize import retokenize
from imsurreal.syntax.tree import Tree


def unsplit(doc: Doc) -> Doc:
    for token in doc[1:]:
        token.is_sent_start = False
    return doc


def parses(pipeline: spacy.Language, texts: Iterable[str]) -> Iterator[Doc]:
    return pipeline.pipe(unsplit(pipeline.make_doc(text)) for text in texts)


def bleu(realizer: Realizer, trees: Iterable[Tree], references: Sequence[str]) -> float:
    texts = [draft.text for draft in realizer.realize_all(trees)]
    return corpus_bleu(references, list(map(retokenize, references, texts)))


@click.command(help=__doc__)
@click.argument("treebanks", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("-m", "--model", default="en", show_default=True)
@click.option("--pipeline", default="en_core_web_sm", show_default=True, help="The spaCy model.")
def main(treebanks: Sequence[Path], model: str, pipeline: str) -> None:
    realizer, parser = imsurreal.load(model), spacy.load(pipeline, exclude=["ner"])
    realizer.watch = None  # it would warn of the unconverted parses
    print("| File | Sentences | Treebank's trees | spaCy, converted | Difference | spaCy, not converted |")
    print("|---|--:|--:|--:|--:|--:|")
    for path in treebanks:
        sentences = list(read_sentences(path, "ud"))
        references = [" ".join(sentence.forms) for sentence in sentences]
        docs = list(parses(parser, (sentence.parsed.block.comment("text") for sentence in sentences)))
        own = bleu(realizer, (sentence.tree for sentence in sentences), references)
        converted = bleu(realizer, (from_token_list(doc).tree for doc in docs), references)
        raw = bleu(realizer, (from_token_list(doc, "ud").tree for doc in docs), references)
        print(f"| {path.name} | {len(docs):,} | {own:.1f} | {converted:.1f} | {converted - own:+.1f} | {raw:.1f} |")


if __name__ == "__main__":
    main()
