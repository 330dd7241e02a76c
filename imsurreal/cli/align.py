"""`imsurreal align`: add the attested sentences to a shared-task file."""

import logging

import click

from imsurreal.inputs.task.align import align_files
from imsurreal.system.files import display_name

log = logging.getLogger(__name__)


@click.command()
@click.argument("ud")
@click.argument("sr")
@click.argument("out", default="-")
def align(ud: str, sr: str, out: str) -> None:
    """Add the attested sentences to a shared-task file.

    SR is a shallow or deep input, and UD is the file that it was made from. OUT gets every sentence of SR with its
    forms and positions, and the words that a deep tree leaves out. Words that cannot be placed are reported.
    """
    report = align_files(ud, sr, out)
    for gap in report.gaps:
        causes = []
        if gap.unplaced:
            causes.append(f"not found in the UD sentence: {_some(gap.unplaced)}")
        if gap.unused:
            causes.append(f"missing from the tree: {_some(gap.unused)}")
        log.warning(f"{display_name(sr)}, line {gap.line} (sentence {gap.number}): {'; '.join(causes)}")
    if report.incomplete > len(report.gaps):
        log.warning(f"further sentences with gaps: {report.incomplete - len(report.gaps):,}")
    if report.rejected_ids:
        log.warning(f"original_id values that did not fit the UD file, and were not used: {report.rejected_ids:,}")
    log.info(
        f"Sentences: {report.sentences:,} ({report.incomplete:,} with gaps). "
        f"Words placed: {report.placed:,} of {report.words:,}. Words added: {report.added:,}."
    )


def _some(words: list[str], limit: int = 10) -> str:
    return " ".join(words[:limit]) + (f" and {len(words) - limit:,} more" if len(words) > limit else "")
