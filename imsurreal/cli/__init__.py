"""The `imsurreal` command. Each subcommand lives in the module of its name, which is imported only when it runs."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import click

from imsurreal.errors import InputError, SettingError
from imsurreal.system.memory import is_out_of_memory
from imsurreal.system.standard_streams import guard_streams, silence
from imsurreal.version import VERSION

COMMANDS = (
    "realize",
    "check",
    "train",
    "evaluate",
    "prepare",
    "parse",
    "download",
    "models",
    "info",
    "build",
    "score",
    "analyze",
    "reorder",
    "replicate",
    "align",
    "pred",
    "detokenize",
    "ensemble",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"imsurreal.cli.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _failures_as_messages(ctx):  # --help and --version print from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _failures_as_messages(ctx):
            return super().invoke(ctx)


@contextmanager
def _failures_as_messages(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        silence(1)
        ctx.exit(0)
    except KeyboardInterrupt:
        click.echo("Interrupted.", err=True)
        ctx.exit(128 + signal.SIGINT)
    except SettingError as error:
        raise click.UsageError(str(error)) from None
    except InputError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:  # it would fail once more as Python ends
            silence(1)
        place = f"{error.filename}: " if error.filename else ""
        raise click.ClickException(f"{place}{error.strerror or error}") from None
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        raise click.ClickException(
            "out of memory: allow the command more, or try fewer --jobs, shorter sentences or a smaller model"
        ) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="imsurreal")
def cli() -> None:
    """Turn unordered Universal Dependencies trees into sentences.

    A file name of - means standard input or output. Files may be compressed as .gz or .xz.
    """


class _ToStandardError(logging.Handler):
    """Looks the stream up for each message, so that a live progress display can take it over."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr, flush=True)


def main() -> None:
    # NumPy does no large products here, and its idle threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    guard_streams()
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    logger = logging.getLogger("imsurreal")
    logger.addHandler(_ToStandardError())
    logger.setLevel(logging.INFO)
    try:
        cli(prog_name="imsurreal")
    finally:
        gc.freeze()  # or Python would search the caches for garbage as it ends
