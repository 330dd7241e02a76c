"""The files around a model in training: its lock, and the folder MODEL.partial, which may hold the user's files too."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from imsurreal.errors import InputError, SettingError
from imsurreal.model_file import Model, load_model, save_model
from imsurreal.stages import STAGES
from imsurreal.system.files import FilePath, refuse_overwrite

log = logging.getLogger(__name__)


class Checkpoints:
    def __init__(self, model_file: FilePath) -> None:
        self._model_file = model_file
        self._folder = Path(f"{os.fspath(model_file)}.partial")
        self._best = self._folder / "best.safetensors"

    def path(self, task: str) -> Path:
        return self._folder / f"{task}.safetensors"

    def check_writable(self, inputs: Sequence[FilePath | None]) -> None:
        """Fail before the work, not after it."""
        if self._model_file == "-":
            raise SettingError("a model cannot go to standard output: give a file name")
        path, failure = Path(self._model_file), f"cannot write {self._model_file}"
        if path.is_dir():
            raise InputError(f"{failure}: it is a folder")
        if not path.parent.is_dir():
            raise InputError(f"{failure}: there is no folder {path.parent}")
        if not os.access(path.parent, os.W_OK):
            raise InputError(f"{failure}: the folder is read-only")
        refuse_overwrite([path, self._folder, self._best, *map(self.path, STAGES)], inputs)
        if self._folder.exists() and not self._folder.is_dir():
            raise InputError(f"{failure}: {self._folder} is a file, and checkpoints need a folder of that name")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other trainings away from the model, by any of its names. The system frees a killed process's lock."""
        target = Path(os.path.realpath(self._model_file))
        path = target.with_name(f".{target.name}.lock")
        lock = FileLock(path)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"another training is writing {self._model_file}: wait for it, or choose another name"
            ) from None
        try:
            yield
        finally:
            with suppress(OSError):  # Windows deletes no open file, and leaves this to `release`
                path.unlink()
            lock.release()

    def prepare(self, tasks: Iterable[str]) -> None:
        for path in map(self.path, tasks):
            if path.exists() and not _is_marked(path, "fingerprint"):
                raise InputError(f"{path} is not a checkpoint, or is damaged, and would be overwritten: move it away")
        self._folder.mkdir(exist_ok=True)

    def keep_best(self, model: Model) -> None:
        """Write the best of each stage so far. A finished model of the same name is left whole."""
        if not model.stages:
            self._remove_if_empty()
            return
        for path in (Path(self._model_file), self._best):
            if not path.exists() or _is_marked(path, "unfinished"):
                save_model(replace(model, about=model.about | {"unfinished": True}), path)
                log.info("The best model so far is in %s. Run the same command again to resume.", path)
                return
        log.info("Run the same command again to resume.")

    def clear(self) -> None:
        """Delete what this and earlier trainings have written in the folder, and nothing else."""
        marks: dict[Path, str] = {self.path(task): "fingerprint" for task in STAGES} | {self._best: "unfinished"}
        for path, mark in marks.items():
            if _is_marked(path, mark):
                path.unlink()
            for half_written in self._folder.glob(f".[0-9]*.*.{path.name}"):  # by a process that was killed
                half_written.unlink()
        self._remove_if_empty()

    def _remove_if_empty(self) -> None:
        with suppress(OSError):
            self._folder.rmdir()


def _is_marked(path: Path, key: str) -> bool:
    """Whether the file is a model whose description has this key."""
    try:
        return path.is_file() and key in load_model(path).about
    except InputError:
        return False
