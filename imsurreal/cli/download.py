"""`imsurreal download`: fetch a UD treebank."""

import click

from imsurreal.formats.download import GITHUB, SR19_RELEASE, download_treebank


@click.command()
@click.argument("name")
@click.option("--release", default=SR19_RELEASE, show_default=True, help="The UD release.")
@click.option("-o", "--output", metavar="DIR", default=".", show_default=True, help="The folder to write to.")
@click.option("--mirror", metavar="URL", default=GITHUB, show_default=True, help="Where the repositories are.")
def download(name: str, release: str, output: str, mirror: str) -> None:
    """Fetch a UD treebank's train, dev and test files, and print their paths.

    NAME is a code such as en_ewt, or any UD repository, such as UD_Dutch-Alpino.
    """
    for path in download_treebank(name, output, release, mirror):
        click.echo(path)
