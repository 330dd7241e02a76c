"""Fetching a Universal Dependencies treebank from its repository.

The release's archive is fetched whole: its file names cannot be guessed from a repository's name, and large
treebanks keep their train file in several parts.
"""

import logging
import re
import shutil
import tarfile
import zlib
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from imsurreal.errors import InputError, SettingError
from imsurreal.formats.files import FilePath, replacing

logger = logging.getLogger(__name__)

GITHUB = "https://github.com/UniversalDependencies"
SR19_RELEASE = "2.3"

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
_DATA_FILE = re.compile(r"[^/]+/(?P<stem>[a-z0-9_]+-ud-(?P<split>train|dev|test))(-[a-z0-9-]+)?\.conllu")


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
        _fetch(url, archive)
        try:
            paths = _unpack(archive, Path(folder))
        except (tarfile.TarError, EOFError, zlib.error):
            raise InputError(f"{url} is not a whole .tar.gz archive") from None
    if not paths:
        raise InputError(f"{url} holds no train, dev or test file")
    logger.info("The treebank has its own licence: see LICENSE.txt in %s.", repository)
    return paths


def _fetch(url: str, archive: Path) -> None:
    import pooch

    logger.info("Fetching %s", url)
    try:
        pooch.HTTPDownloader(timeout=60, chunk_size=1 << 16)(url, str(archive), None)
    except (OSError, ValueError) as error:  # the errors of `requests` are of these kinds
        if getattr(getattr(error, "response", None), "status_code", None) == 404:
            raise InputError(f"{url} was not found: check the name, and that the release has this treebank") from None
        raise InputError(f"cannot fetch {url}: {error}") from None


def _unpack(archive: Path, folder: Path) -> list[Path]:
    """Copy the data files out, each split's parts joined. None replaces an old file until all are whole."""
    with tarfile.open(archive, "r:gz") as tar, ExitStack() as outputs:
        found = [(member, match) for member in tar if member.isfile() and (match := _DATA_FILE.fullmatch(member.name))]
        found.sort(key=lambda entry: (_SPLITS.index(entry[1]["split"]), entry[0].name))
        temporaries: dict[Path, Path] = {}
        for member, match in found:
            path = folder / f"{match['stem']}.conllu"
            if path not in temporaries:
                temporaries[path] = outputs.enter_context(replacing(path))
            if part := tar.extractfile(member):
                with temporaries[path].open("ab") as file:
                    shutil.copyfileobj(part, file)
        return list(temporaries)
