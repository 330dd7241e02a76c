"""Makes the files of this folder. Run it with the Python of an environment that holds the release: see README.md."""

import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import imsurreal
from imsurreal.model_file import load_model, save_model

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))

import interface  # noqa: E402
import toy  # noqa: E402

TINY = {"max_step": 600, "eval_every": 600, "width": 12, "dropout": 0.0, "learning_rate": 0.02, "beam_size": 4}
ENCODERS = ["words", "seq-brackets", "seq-traversal", "seq-random", "tree-independent", "gat"]
MODELS = {
    "default": {"tasks": ["tsp", "swap", "inf", "con", "case", "space"], "changes": {"sandhi": False}},
    "default-deep": {"track": "deep"},
    "sr19": {"recipe": "sr19", "changes": {"width": 8, "max_step": 1000}},
    "sr19-deep": {"recipe": "sr19", "track": "deep", "tasks": ["lin", "gen"], "changes": {"width": 8}},
    "thesis": {"recipe": "thesis"},
    "tsp-full": {"tasks": ["tsp-full"]},
    "lin-full": {"tasks": ["lin-full"]},
    "no-lexicon": {"tasks": ["tsp", "inf", "con"], "changes": {"lexicon": False, "marks": False}},
    "two-treebanks": {"tasks": ["tsp"], "train_files": ["en_toy-ud-train.conllu", "en_other-ud-train.conllu"]},
    "forms": {"tasks": ["inf"]},
} | {name: {"tasks": ["tsp"], "changes": {"encoder": name, "width": 8, "max_step": 300}} for name in ENCODERS}
UNSEEN = {"owl": "eel", "box": "lynx", "song": "ballad", "lift": "mend", "green": "eager"}


def run(*arguments):
    command = [sys.executable, "-m", "imsurreal", *map(str, arguments)]
    return subprocess.run(command, cwd=HERE, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def write_json(name, contents):
    lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in contents.items()]
    (HERE / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def make_inputs():
    """Some lemmas are new to the models, so that their networks must spell, and not their lexicons."""
    text = toy.treebank(12, 7)
    for seen, unseen in UNSEEN.items():
        text = text.replace(seen, unseen)
    (HERE / "ud.conllu").write_text(text, encoding="utf-8")
    for track in ("shallow", "deep"):
        run("prepare", "ud.conllu", "--blind", "--track", track, "-o", f"{track}.conllu")
        run("align", "ud.conllu", f"{track}.conllu", f"{track}.aligned")


def coarsen(path):
    """No setting makes the spellers small. Rounded to a few values, their weights at least compress well."""
    model = load_model(path)
    for stage in model.stages:
        for name, array in stage.weights.items():
            if array.size > 4000:
                stage.weights[name] = (np.rint(array * 2) / 2 + 0).astype(np.float16)  # adding 0 turns -0 into 0
    save_model(model, path)


def make_models(scratch):
    for seed, name in enumerate(["en_toy-ud-train", "en_toy-ud-dev", "en_other-ud-train"]):
        (scratch / f"{name}.conllu").write_text(toy.treebank(10 if "dev" in name else 200, seed), encoding="utf-8")
    (HERE / "models").mkdir(exist_ok=True)
    outputs = {}
    for name, options in MODELS.items():
        path, options = HERE / "models" / f"{name}.safetensors", dict(options)
        files = [scratch / each for each in options.pop("train_files", ["en_toy-ud-train.conllu"])]
        options["changes"] = TINY | options.get("changes", {})
        imsurreal.train(files, path, scratch / "en_toy-ud-dev.conllu", **options)
        coarsen(path)
        if name != "forms":
            outputs[name] = interface.outputs(path, HERE)
    write_json("outputs.json", outputs)


def make_predictions():
    run("pred", "-m", "models/words.safetensors", "-i", "shallow.conllu", "-p", "ordered.pred")
    run("pred", "-m", "models/forms.safetensors", "-i", "ordered.pred", "-p", "inflected.pred")
    run("pred", "-m", "models/sr19-deep.safetensors", "-i", "deep.conllu", "-p", "completed.pred")
    commands = [
        "realize shallow.conllu -m models/default.safetensors --to sr",
        "realize shallow.aligned -m models/default.safetensors --to tokens",
        "realize deep.aligned -m models/default-deep.safetensors",
        "realize ud.conllu -m models/default.safetensors -m models/thesis.safetensors -m models/sr19.safetensors",
        "realize shallow.conllu -m models/default.safetensors -m models/gat.safetensors --sum-scores",
        "pred -m models/default.safetensors -i shallow.aligned",
        "pred -m models/default-deep.safetensors -i deep.aligned",
        "evaluate ud.conllu inflected.pred",
        "evaluate shallow.aligned inflected.pred",
        "evaluate shallow.aligned ordered.pred lemma lemma",
        "evaluate deep.aligned completed.pred --lemmas",
        "detokenize inflected.pred - en",
    ]
    write_json("commands.json", {command: run(*command.split()) for command in commands})


def make_results(scratch):
    data = HERE / "replication" / "data"
    data.mkdir(parents=True, exist_ok=True)
    for seed, (split, size) in enumerate({"train": 10, "dev": 4, "test": 4}.items()):
        ud = data / f"en_gum-ud-{split}.conllu"
        ud.write_text(toy.treebank(size, seed), encoding="utf-8")
        if split != "train":
            run("prepare", ud, "--blind", "-o", f"{ud}.gz")
    run("replicate", "--data", data, "--out", scratch / "out", "--recipes", "default", "--tables", "1,3,lin*")
    shutil.copytree(scratch / "out" / "results", data.parent / "out" / "results", dirs_exist_ok=True)
    shutil.copy(scratch / "out" / "tables.md", data.parent / "out")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        make_inputs()
        make_models(Path(folder))
        make_predictions()
        make_results(Path(folder))
    with tarfile.open(HERE / "models.tar.xz", "w:xz") as archive:
        archive.add(HERE / "models", "models")
    shutil.rmtree(HERE / "models")
