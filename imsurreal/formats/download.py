"""Fetching a Universal Dependencies treebank from its repository.

The release's archive is fetched whole: its file names cannot be guessed from a repository's name, and large
treebanks keep their train file in several parts.
"""

import gzip
import logging
import re
import shutil
import tarfile
import time
import zlib
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from imsurreal.errors import InputError, SettingError
from imsurreal.system.files import FilePath, replacing

logger = logging.getLogger(__name__)

GITHUB = "https://github.com/UniversalDependencies"
SR19_RELEASE = "2.3"
RETRY_PAUSES = (1.0, 2.0, 4.0)  # seconds
_BUSY_STATUSES = (408, 429)

_TREEBANKS = {
    "ar": "Arabic PADT",
    "de": "German GSD",
    "en": "English EWT GUM LinES ParTUT PUD",
    "es": "Spanish AnCora GSD",
    "eu": "Basque BDT",
    "fi": "Finnish FTB",
    "fr": "French GSD ParTUT Sequoia",
    "got": "Gothic PROIEL",
    "grc": "Ancient_Greek Perseus",
    "he": "Hebrew HTB",
    "hi": "Hindi HDTB",
    "hu": "Hungarian Szeged",
    "id": "Indonesian GSD",
    "ja": "Japanese GSD PUD",
    "ko": "Korean GSD Kaist",
    "la": "Latin Perseus",
    "lv": "Latvian LVTB",
    "pt": "Portuguese Bosque GSD",
    "ru": "Russian GSD PUD SynTagRus",
    "vi": "Vietnamese VTB",
    "zh": "Chinese GSD",
}
REPOSITORIES = {
    f"{code}_{treebank.lower()}": f"UD_{names.split()[0]}-{treebank}"
    for code, names in _TREEBANKS.items()
    for treebank in names.split()[1:]
}

_SPLITS = ("train", "dev", "test")
_DATA_FILE = re.compile(r"[^/]+/(?P<stem>[a-z0-9_]+-ud-(?P<split>train|dev|test))(?P<suffix>[-_.][^/]+)?\.conllu")


def repository_of(name: str) -> str:
    """`UD_English-EWT` for `en_ewt`; a repository's name stands for itself."""
    if re.fullmatch(r"UD_[A-Za-z_]+-[A-Za-z0-9]+", name):
        return name
    if name.lower() not in REPOSITORIES:
        known = ", ".join(REPOSITORIES)
        raise SettingError(f"unknown treebank {name!r}: give a repository, such as UD_Dutch-Alpino, or one of {known}")
    return REPOSITORIES[name.lower()]


def download_treebank(
    name: str, folder: FilePath = ".", release: str = SR19_RELEASE, mirror: str = GITHUB
) -> list[Path]:
    """Write the treebank's train, dev and test files, those that it has, into `folder` and return their paths."""
    repository = repository_of(name)
    if not re.fullmatch(r"r?[0-9]+(\.[0-9]+)+", release):
        raise SettingError(f"a release is a number such as {SR19_RELEASE}, not {release!r}")
    if not re.match(r"https?://[^/]", mirror):
        raise SettingError(f"a mirror is an http:// or https:// address, not {mirror!r}")
    url = f"{mirror.rstrip('/')}/{repository}/archive/refs/tags/r{release.removeprefix('r')}.tar.gz"
    Path(folder).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".download-") as scratch:
        archive = Path(scratch, "treebank.tar.gz")
        _fetch_patiently(url, archive)
        try:
            paths = _unpack(archive, Path(folder))
        except tarfile.TarError:
            raise InputError(f"{url} is not a whole .tar.gz archive") from None
    if not paths:
        raise InputError(f"{url} holds no train, dev or test file")
    logger.info("The treebank has its own licence: see LICENSE.txt in %s.", repository)
    return paths


class _PassingFailure(InputError):
    """Another try may succeed."""


def _fetch_patiently(url: str, archive: Path) -> None:
    logger.info("Fetching %s", url)
    for pause in RETRY_PAUSES:
        try:
            return _fetch(url, archive)
        except _PassingFailure as error:
            logger.warning("%s; trying again in %g s", error, pause)
            time.sleep(pause)
    return _fetch(url, archive)


def _fetch(url: str, archive: Path) -> None:
    import pooch
    from requests import RequestException

    try:
        pooch.HTTPDownloader(timeout=60, chunk_size=1 << 16)(url, str(archive), None)
    except (RequestException, ValueError) as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status == 404:
            raise InputError(f"{url} was not found: check the name, and that the release has this treebank") from None
        lasting = isinstance(error, ValueError) or (status and status < 500 and status not in _BUSY_STATUSES)
        raise (InputError if lasting else _PassingFailure)(f"cannot fetch {url}: {error}") from None
    try:
        with gzip.open(archive) as file:  # `tarfile` stops short of the checksum, which is at the very end
            while file.read(1 << 20):
                pass
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise _PassingFailure(f"{url} is not a whole .tar.gz archive ({error})") from None


def _unpack(archive: Path, folder: Path) -> list[Path]:
    """Copy the data files out, each split's parts joined. None replaces an old file until all are whole."""
    with tarfile.open(archive, "r:gz") as tar, ExitStack() as outputs:
        members = {member.name: member for member in tar if member.isfile()}
        files = _data_files(members)
        for name, parts in files.items():
            with outputs.enter_context(replacing(folder / name)).open("wb") as file:
                for part in parts:
                    if content := tar.extractfile(members[part]):
                        shutil.copyfileobj(content, file)
        return [folder / name for name in files]


def _data_files(names: Iterable[str]) -> dict[str, list[str]]:
    """Each file to write, with the archive's files that make it up: the one of that name, or else its parts.

    Parts are named freely (-a, -b-2, -wt0), so where there is no whole file, every file of the split is one.
    """
    found = [match for name in names if (match := _DATA_FILE.fullmatch(name))]
    found.sort(key=lambda match: (_SPLITS.index(match["split"]), re.sub("[0-9]+", lambda n: n[0].zfill(9), match[0])))
    whole = {match["stem"] for match in found if not match["suffix"]}
    files: dict[str, list[str]] = {}
    for match in found:
        if not match["suffix"] or match["stem"] not in whole:
            files.setdefault(f"{match['stem']}.conllu", []).append(match[0])
        else:
            logger.warning("%s is not used: the archive has the %s file whole", match[0], match["split"])
    for name, parts in files.items():
        if len(parts) > 1:
            logger.info("%s joins %d parts: %s", name, len(parts), ", ".join(Path(part).name for part in parts))
    return files
