"""Which job fills each row of each table, or why none can."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from imsurreal.errors import InputError, SettingError
from imsurreal.replication import published
from imsurreal.replication.inventory import Inventory
from imsurreal.replication.job import CHAPTER_4_FOLDER, Job, Source
from imsurreal.settings import DECODERS, ENCODERS
from imsurreal.syntax.tree import Track
from imsurreal.system.files import FilePath
from imsurreal.training.recipes import RECIPES, check_choices, find_recipe

PUBLISHED: dict[str, Track] = {"1": "shallow", "2": "deep", "3": "shallow", "4": "deep"}
UNMARKED = "lin*"  # the column of table 3 that needs models of its own


class Variant(NamedTuple):
    tasks: tuple[str, ...] = ("tsp",)
    changes: tuple[tuple[str, Any], ...] = ()
    share: float = 1.0  # of the train file


# The dissertation's chapter 4, on the default recipe's plain orderer, with no `lin=` marks and equal steps.
CHAPTER_4_TREEBANKS = ("en_gum", "hu_szeged")
CHAPTER_4_SETTINGS = {"marks": False, "max_step": 12_000, "eval_every": 6_000}
VARIANTS: dict[str, Variant] = {
    "tsp": Variant(),
    "tsp-greedy": Variant(changes=(("exact_limit", 0), ("global_loss", False))),
    "tsp-full": Variant(("tsp-full",), (("exact_limit", 0), ("global_loss", False))),
    "tsp+swap": Variant(("tsp", "swap")),
    **{name: Variant(changes=(("encoder", name),)) for name in ENCODERS if name != "tree"},
    **{name: Variant(("lin",), (("decoders", (name,)),)) for name in DECODERS},
    "l2r-full": Variant(("lin-full",), (("decoders", ("l2r",)),)),
    **{f"1/{parts}": Variant(share=1 / parts) for parts in (16, 8, 4, 2)},
}
CHAPTER_4: dict[str, dict[str, str]] = {  # for each table, its rows' labels and variants
    "encoders": {name: "tsp" if name == "tree" else name for name in ENCODERS},
    "decoders": {name: name for name in ("tsp", "tsp-greedy", "tsp-full", *DECODERS, "l2r-full")},
    "errors": {name: name for name in ("tsp", "tsp-greedy", "tsp-full", "l2r", "l2r-full")},
    "reordering": {name: name for name in ("tsp", "tsp+swap")},
    "sizes": {name: name for name in VARIANTS if name.startswith("1/")} | {"all": "tsp"},
}
TABLES = (*PUBLISHED, UNMARKED, *CHAPTER_4)

# Train files that go by an official name but are not those of UD 2.3, by the start of their checksums.
_STAND_INS = {
    "8eac5512d6070e51": "ko_kaist was rebuilt from its sources",
    "4c5a8c28f801013a": "pt_gsd is from UD 2.6",
    "cbd1e6be295bd6f1": "ar_padt was rebuilt from a later release",
    "dade660cf886d95b": "hi_hdtb was rebuilt from a later release",
    "d098dbebab4fe39f": "id_gsd was rebuilt from an earlier release",
    "9158ec7f0100e816": "zh_gsd was rebuilt from an earlier release",
}


@dataclass(frozen=True)
class Row:
    table: str
    recipe: str
    treebank: str  # or test set
    variant: str = ""
    jobs: tuple[Job, ...] = ()  # one for each seed
    obstacle: str = ""  # why there are none
    differences: tuple[str, ...] = ()  # between its training data and the paper's


class Planner:
    def __init__(self, inventory: Inventory, seeds: Sequence[int]) -> None:
        self._find, self._seeds = inventory.find, seeds

    def rows(self, table: str, recipes: Sequence[str], treebanks: Sequence[str]) -> Iterator[Row]:
        """A table's rows. With no `treebanks`, all that it has."""
        if table in CHAPTER_4:
            for treebank in treebanks or CHAPTER_4_TREEBANKS:
                for label, variant in CHAPTER_4[table].items():
                    yield self._filled(Row(table, "default", treebank, label), partial(self._variant, variant))
            return
        track = PUBLISHED.get(table, "shallow")
        names = published.test_sets(track) if table in ("1", "2") else published.treebanks(track)
        for recipe in recipes:
            for name in names:
                if not treebanks or name in treebanks or name.removesuffix("-pred") in treebanks:
                    yield self._filled(Row(table, recipe, name), self._unmarked if table == UNMARKED else self._whole)

    def _filled(self, row: Row, plan: Callable[[Row], tuple[Job, list[str]]]) -> Row:
        try:
            job, differences = plan(row)
        except InputError as error:
            return replace(row, obstacle=str(error))
        jobs = tuple(replace(job, name=f"{job.name}/seed{seed}", seed=seed) for seed in self._seeds)
        return replace(row, jobs=jobs, differences=tuple(differences))

    def _whole(self, row: Row) -> tuple[Job, list[str]]:
        """The full pipeline of one treebank, which serves its dev row and all its test rows."""
        track, treebank = PUBLISHED[row.table], published.model_for(row.treebank)
        paper = published.concatenated_with(track, treebank)
        train = {treebank: self._train(track, treebank)}
        for other in published.same_language(track, treebank) if row.recipe == "default" else paper:
            with suppress(InputError):
                source = self._train(track, other)
                if source.official or track == "shallow" or row.recipe == "default":  # the papers converted none
                    train[other] = source
        differences = [f"without {other}" for other in paper if other not in train]
        differences += [f"with {other}" for other in train if other not in (treebank, *paper)]
        for name, source in train.items():
            differences += _stand_ins(source)
            if track == "deep" and not source.official:
                differences.append(f"{name} through our converter")
        tests = {}
        for name in published.test_sets(track):
            try:
                if published.model_for(name) == treebank:
                    tests[name] = self._test(track, name)
            except InputError:
                if name == row.treebank and row.table in ("1", "2"):
                    raise
        dev = None
        if self._find("ud", treebank, "dev") or not (tests and train[treebank].ud):
            dev = self._scored(track, treebank, "dev")
        else:
            differences.append("dev is held out of train")
        job = Job(f"{row.recipe}/{track}/{treebank}", row.recipe, track, 0, tuple(train.values()), dev, tests)
        return job, differences

    def _unmarked(self, row: Row) -> tuple[Job, list[str]]:
        train, dev = self._train("shallow", row.treebank), self._scored("shallow", row.treebank, "dev")
        name, tasks = f"{row.recipe}/no-lin/{row.treebank}", (find_recipe(row.recipe).ordering,)
        return Job(name, row.recipe, "shallow", 0, (train,), dev, {}, tasks, {"marks": False}), _stand_ins(train)

    def _variant(self, name: str, row: Row) -> tuple[Job, list[str]]:
        train, dev = (self._find("ud", row.treebank, split) for split in ("train", "dev"))
        if not (train and dev):
            raise InputError(f"no UD {'dev' if train else 'train'} file")
        tasks, changes, share = VARIANTS[name]
        first = max(1, round(share * train.sentences)) if share < 1 else None
        name = f"{CHAPTER_4_FOLDER}/{row.treebank}/{name.replace('/', '-of-')}"
        settings = CHAPTER_4_SETTINGS | dict(changes)
        return Job(name, "default", "shallow", 0, (Source(train),), Source(dev), {}, tasks, settings, first), []

    def _train(self, track: Track, treebank: str) -> Source:
        source = Source(self._find("ud", treebank, "train"), self._find(track, treebank, "train"))
        if not source.ud and not (source.official and track == "shallow"):
            raise InputError(f"no {'UD ' if source.official else ''}train file of {treebank}")
        return source

    def _scored(self, track: Track, treebank: str, split: str) -> Source:
        source = Source(self._find("ud", treebank, split), self._find(track, treebank, split))
        if not (source.ud and source.official):
            raise InputError(f"no {'UD' if source.official else f'official {track}'} {split} file of {treebank}")
        return source

    def _test(self, track: Track, name: str) -> Source:
        treebank = name.removesuffix("-pred")
        if name == treebank:
            return self._scored(track, treebank, "test")
        official = self._find(track, treebank, "pred")
        ud = self._find("ud", treebank, "pred") or self._find("ud", treebank, "test")
        if not (official and ud):
            raise InputError(f"no {'UD test' if official else 'automatically parsed'} file of {treebank}")
        if official.sentences != ud.sentences:
            raise InputError("a parser split its sentences, and there are no references that are split alike")
        return Source(ud, official)


def _stand_ins(source: Source) -> list[str]:
    known = _STAND_INS.get(source.ud.sha256[:16]) if source.ud and not source.official else None
    return [known] if known else []


def plan(
    data: FilePath,
    tables: Sequence[str],
    recipes: Sequence[str],
    treebanks: Sequence[str],
    seeds: Sequence[int],
) -> list[Row]:
    """The rows of these tables, for the files under the folder `data`."""
    tables = TABLES if "all" in tables else list(dict.fromkeys(tables))
    check_choices("table", tuple(tables), TABLES)
    check_choices("recipe", tuple(recipes), tuple(RECIPES))
    planner = Planner(Inventory(data), list(dict.fromkeys(seeds)))
    rows = [row for table in tables for row in planner.rows(table, list(dict.fromkeys(recipes)), treebanks)]
    if unknown := [name for name in treebanks if name not in {row.treebank for row in rows}]:
        raise SettingError(f"the chosen tables have no row for {unknown[0]}")
    if not rows:
        raise SettingError("at least one table and one recipe are needed")
    return rows


def jobs_of(rows: Sequence[Row]) -> list[Job]:
    return list({job.name: job for row in rows for job in row.jobs}.values())
