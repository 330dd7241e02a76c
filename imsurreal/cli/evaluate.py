"""`imsurreal evaluate`: score an output against the attested sentences."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, cast

import click

from imsurreal.formats.tsv import text_cell, tsv_writer
from imsurreal.system.files import refuse_overwrite, write_text

if TYPE_CHECKING:
    from imsurreal.scoring.scores import Scores
    from imsurreal.scoring.sentences import SentenceScores
    from imsurreal.scoring.sides import Unit

_KEYS = ("word", "lemma")


@click.command()
@click.argument("gold")
@click.argument("pred")
@click.argument("keys", nargs=-1, metavar="[KEY KEY]")
@click.option("--json", "as_json", is_flag=True, help="Print every score as JSON, in place of BLEU and the table.")
@click.option("--sentences", is_flag=True, help="Print a tab-separated row for each sentence, in place of BLEU.")
@click.option(
    "--lm",
    metavar="MODEL",
    help="Count the sentences that this causal language model finds garbled, such as openai-community/gpt2.",
)
@click.option("--against", metavar="OTHER", help="Test whether PRED's BLEU differs from this output's.")
@click.option(
    "--train", multiple=True, metavar="FILE...", help="The training files, to score seen and unseen words apart."
)
@click.option("--lemmas", is_flag=True, help="Compare lemmas, to score word order alone.")
@click.option(
    "--detokenized/--tokenized", default=None, help="Whether PRED is running text.  [default: told by its content]"
)
@click.option("--seed", type=click.IntRange(min=0), default=1, show_default=True, help="Seed of the bootstrap.")
def evaluate(
    gold: str,
    pred: str,
    keys: tuple[str, ...],
    as_json: bool,
    sentences: bool,
    lm: str | None,
    against: str | None,
    train: tuple[str, ...],
    lemmas: bool,
    detokenized: bool | None,
    seed: int,
) -> None:
    """Score an output by the shared task's rules.

    BLEU goes to standard output and the full table to standard error. GOLD is a UD file, an aligned file, a
    submission or lines of tokens; PRED is anything that `realize` or `pred` writes.

    Two KEYs, each `word` or `lemma`, say what to compare in GOLD and in PRED. `word word` scores the words inside
    multiword tokens: de le, not du.

    If both files have trees, blemished sentences are counted too. With --lm, a sentence is garbled if the model finds
    it over 5 nats less likely than the attested one; take another model than `realize --lm` had.

    Put --train after GOLD and PRED.
    """
    from imsurreal.scoring.scores import score_files

    if train:  # click gives an option one value, so the further files of `--train A B C` are among the keys
        train += tuple(key for key in keys if key.lower() not in _KEYS)
        keys = tuple(key for key in keys if key not in train)
    keys = tuple(key.lower() for key in keys)
    for key in keys:
        if key not in _KEYS:
            raise click.UsageError(f"a key is `word` or `lemma`, not {key!r}")
    if len(keys) not in (0, 2):
        raise click.UsageError("give two keys, one for GOLD and one for PRED, or none")
    if lemmas and "word" in keys:
        raise click.UsageError("--lemmas contradicts the key `word`")
    unit: Unit = "lemma" if lemmas else "token"
    units = cast("tuple[Unit, Unit]", keys or (unit, unit))
    refuse_overwrite(["-"], [gold, pred, against, *train])
    scores = score_files(
        gold,
        pred,
        against=against,
        units=units,
        detokenized=detokenized,
        seed=seed,
        train=train,
        lm=lm,
        by_sentence=sentences,
    )
    if as_json:
        click.echo(json.dumps(asdict(scores), indent=2))
        return
    _show(scores)
    if scores.by_sentence:
        _write_rows(scores.by_sentence)
    else:
        click.echo(f"{scores.bleu:.2f}")


def _write_rows(sentences: "Sequence[SentenceScores]") -> None:
    """A column that no sentence has is left out."""
    rows = [asdict(sentence) for sentence in sentences]
    columns = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    with write_text("-") as out:
        table = tsv_writer(out)
        table.writerow(columns)
        table.writerows([_cell(row[name]) for name in columns] for row in rows)


def _cell(value: str | float | list[str] | None) -> str:
    if isinstance(value, str):
        return text_cell(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.2f}" if isinstance(value, int | float) else ",".join(value or ())


def _show(scores: "Scores") -> None:
    from rich.console import Console
    from rich.table import Column, Table

    from imsurreal.scoring.blemishes import KINDS

    rows = [
        ("BLEU", scores.bleu, "95% interval {:.2f} to {:.2f}".format(*scores.interval)),
        ("NIST", scores.nist, ""),
        ("DIST", scores.dist, ""),
        ("Exact", scores.exact, f"of {scores.sentences:,} sentences"),
        ("EMS", scores.ems, "domains in the gold order"),
        ("EMF", scores.emf, "trees in the gold order"),
        ("Cased BLEU", scores.cased_bleu, ""),
        ("Cased exact", scores.cased_exact, ""),
        ("Detokenized BLEU", scores.detokenized_bleu, ""),
        ("Detokenized DIST", scores.detokenized_dist, ""),
        ("Detokenized exact", scores.detokenized_exact, ""),
    ]
    if blemishes := scores.blemishes:
        rows.append(("Blemished", blemishes.share, f"{blemishes.sentences:,} of {scores.sentences:,} sentences"))
        for kind in KINDS:
            count = getattr(blemishes, kind)
            rows.append((f"  {kind}", 100 * count / scores.sentences, f"{count:,}"))
    if garbled := scores.garbled:
        note = f"{garbled.sentences:,} sentences; the mean loss is {garbled.mean_loss:.2f} nats"
        rows.append(("Garbled", garbled.share, note))
    for name, words in (("Seen words", scores.seen), ("Unseen words", scores.unseen)):
        if words:
            rows.append((name, words.accuracy, f"right, of {words.words:,} with features"))
    if test := scores.against:
        note = "95% interval {:+.2f} to {:+.2f}, p = {:.3f}".format(*test.interval, test.p_value)
        rows += [("BLEU of OTHER", test.other_bleu, ""), ("PRED minus OTHER", test.difference, note)]
    table = Table("", Column(justify="right"), "", box=None, show_header=False, pad_edge=False)
    for name, value, note in rows:
        if value is not None:
            table.add_row(name, f"{value:.2f}", note)
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    console.print(table)
    console.print(scores.signature, style="dim", soft_wrap=True)
