"""The report: one HTML page that holds its own plots, runs no script and asks the network for nothing."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from imsurreal.analysis.arcs import lay_out, right_to_left
from imsurreal.analysis.errors import Errors
from imsurreal.analysis.freedom import Freedom
from imsurreal.analysis.length import Length
from imsurreal.analysis.plots import Plot, error_plots, freedom_plots, length_plots
from imsurreal.analysis.tables import error_tables, freedom_tables, length_tables
from imsurreal.analysis.worst import LONGEST_EXAMPLE
from imsurreal.system.files import FilePath, replacing


def _plots(freedom: Sequence[Freedom], length: Sequence[Length], errors: Sequence[Errors]) -> dict[str, list[Plot]]:
    return {
        "freedom": freedom_plots(freedom) if freedom else [],
        "errors": error_plots(errors) if errors else [],
        "length": length_plots(length) if length else [],
    }


def page(*, freedom: Sequence[Freedom] = (), length: Sequence[Length] = (), errors: Sequence[Errors] = ()) -> str:
    """The page, with a section for each kind of result that is given."""
    environment = Environment(
        loader=PackageLoader("imsurreal.analysis"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    tables = {
        "freedom": freedom_tables(freedom) if freedom else {},
        "errors": error_tables(errors) if errors else {},
        "length": length_tables(length) if length else {},
    }
    names = [r["treebank"] for r in errors] or [r["treebank"] for r in freedom] or [r["treebank"] for r in length]
    return environment.get_template("report.html").render(
        treebanks=list(dict.fromkeys(names)),
        tables=tables,
        plots=_plots(freedom, length, errors),
        errors=errors,
        longest_example=LONGEST_EXAMPLE,
        as_uri=lambda plot: "data:image/svg+xml;base64," + b64encode(plot.render("svg")).decode(),
        lay_out=lay_out,
        right_to_left=right_to_left,
    )


def save_plots(
    folder: FilePath,
    file_format: str,
    *,
    freedom: Sequence[Freedom] = (),
    length: Sequence[Length] = (),
    errors: Sequence[Errors] = (),
) -> None:
    """Write the page's plots into a folder, as `svg` or `pdf`."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for plots in _plots(freedom, length, errors).values():
        for plot in plots:
            with replacing(Path(folder, f"{plot.name}.{file_format}")) as temporary:
                temporary.write_bytes(plot.render(file_format))
