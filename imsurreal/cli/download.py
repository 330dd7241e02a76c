"""`imsurreal download`: fetch a UD treebank, or a list of words."""

import click

from imsurreal.formats.download import GITHUB, SR19_RELEASE, download_treebank
from imsurreal.formats.word_list import write_word_list
from imsurreal.languages.codes import language_code


@click.command()
@click.argument("name")
@click.option("--release", default=SR19_RELEASE, show_default=True, help="The UD release.")
@click.option("-o", "--output", metavar="DIR", default=".", show_default=True, help="The folder to write to.")
@click.option("--mirror", metavar="URL", default=GITHUB, show_default=True, help="Where the repositories are.")
@click.option("--words", is_flag=True, help="Write a list of the words of the language NAME, for `train --dictionary`.")
def download(name: str, release: str, output: str, mirror: str, words: bool) -> None:
    """Fetch a UD treebank's train, dev and test files, and print their paths.

    NAME is a code such as en_ewt, or any UD repository, such as UD_Dutch-Alpino. With --words it is a language.
    """
    if words and (release, mirror) != (SR19_RELEASE, GITHUB):
        raise click.UsageError("--release and --mirror are for a treebank; a list of words comes from wordfreq")
    paths = (
        [write_word_list(language_code(name), output)] if words else download_treebank(name, output, release, mirror)
    )
    for path in paths:
        click.echo(path)
