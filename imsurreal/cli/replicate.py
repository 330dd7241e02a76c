"""`imsurreal replicate`: the published tables beside ours."""

import math
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import click

from imsurreal.cli.options import names
from imsurreal.errors import InputError, SettingError


@click.command(short_help="Rerun the published experiments.")
@click.option(
    "--data",
    required=True,
    type=click.Path(exists=True, file_okay=False),
    help="UD and shared-task files under their official names, at any depth.",
)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="For results and models.")
@click.option(
    "--tables",
    callback=names,
    default="1,2,3,4",
    show_default=True,
    help="Of 1, 2, 3, 4, lin*, encoders, decoders, errors, reordering, sizes; or all.",
)
@click.option("--treebanks", callback=names, default="", help="By default, all that each table has.")
@click.option("--recipes", callback=names, default="default,sr19", show_default=True, help="Also: sr19-strict, thesis.")
@click.option("--seeds", callback=names, default="1", show_default=True, help="Several give a mean and a spread.")
@click.option("--jobs", type=click.IntRange(1), default=1, metavar="N", help="Jobs to run at once on this machine.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the jobs on this Dask cluster instead.")
@click.option("--dry-run", is_flag=True, help="List the jobs with an estimate of their time, and do nothing.")
@click.option("--tables-only", is_flag=True, help="Write the tables from the finished jobs, and run no other.")
@click.option("--picture", is_flag=True, help="Also draw tables 1 and 2, as OUT/tables.svg. It needs matplotlib.")
def replicate(
    data: str,
    out: Path,
    tables: Sequence[str],
    treebanks: Sequence[str],
    recipes: Sequence[str],
    seeds: Sequence[str],
    jobs: int,
    scheduler: str | None,
    dry_run: bool,
    tables_only: bool,
    picture: bool,
) -> None:
    """Train and score the models behind the published tables, and print the tables, which also go to OUT/tables.md.

    A finished job is not run again, and an interrupted one resumes. Lists are joined by commas.
    """
    from imsurreal.replication.estimate import estimate_seconds
    from imsurreal.replication.grid import jobs_of, plan
    from imsurreal.replication.runners import run_locally, run_on_cluster
    from imsurreal.replication.tables import markdown, not_run
    from imsurreal.system.files import replacing, write_text

    if not seeds or not all(seed.isdecimal() for seed in seeds):
        raise SettingError("--seeds takes whole numbers, such as 1,2,3")
    if scheduler and jobs > 1:
        raise SettingError("with --scheduler, the cluster's workers decide how many jobs run at once: drop --jobs")
    if picture and not find_spec("matplotlib"):
        raise InputError("the picture needs matplotlib: in the checkout, run pip install '.[report]'")
    out, rows = out.absolute(), plan(data, tables, recipes, treebanks, list(map(int, seeds)))
    waiting = [job for job in jobs_of(rows) if not job.result(out)]
    hours = sum(map(estimate_seconds, waiting)) / 3600
    click.echo(f"{len(waiting)} of {len(jobs_of(rows))} jobs are still to do: about {hours:.1f} CPU hours", err=True)
    if dry_run:
        for job in jobs_of(rows):
            minutes = math.ceil(estimate_seconds(job) / 60)
            click.echo(f"{job.name}\t{f'about {minutes} min' if job in waiting else 'finished'}")
        for table, name, obstacle in dict.fromkeys((r.table, r.treebank, r.obstacle) for r in rows if r.obstacle):
            click.echo(f"Cannot run table {table}, {name}: {obstacle}", err=True)
        return

    out.mkdir(parents=True, exist_ok=True)
    failed = 0
    if waiting and not tables_only:
        waiting.sort(key=lambda job: (job.recipe != "default", -estimate_seconds(job)))  # the quick recipe first
        outcomes = run_on_cluster(waiting, out, scheduler) if scheduler else run_locally(waiting, out, jobs)
        for number, (job, failure) in enumerate(outcomes, 1):
            click.echo(f"[{number}/{len(waiting)}] {job.name} {f'failed: {failure}' if failure else 'done'}", err=True)
            if failure:
                failed += 1
    text = markdown(rows, out)
    with write_text(out / "tables.md") as file:
        file.write(text)
    click.echo(text, nl=False)
    if picture:
        from imsurreal.replication.picture import comparison

        with replacing(out / "tables.svg") as path:
            path.write_bytes(comparison(rows, out).render("svg"))
    for line in not_run(rows, out):
        click.echo(line, err=True)
    seconds = sum(sum(result["cpu_seconds"].values()) for job in jobs_of(rows) if (result := job.result(out)))
    click.echo(f"The finished jobs trained for {seconds / 60:.1f} CPU minutes in all", err=True)
    if failed:
        raise click.ClickException(f"{failed} of the jobs failed; the same command tries them again")
