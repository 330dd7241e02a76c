"""Makes the files of this folder. Run it with the Python of an environment that holds 0.2.0: see ../README.md."""

import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import imsurreal
from imsurreal.model_file import save_model

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent.parent))

import interface  # noqa: E402
import toy  # noqa: E402

TINY = {"max_step": 800, "eval_every": 800, "width": 12, "dropout": 0.0, "learning_rate": 0.02}
MODELS = {
    "default": {"tasks": ["tsp", "swap", "inf", "con", "case", "space"], "dictionary": True, "extra_file": True},
    "deep": {"track": "deep", "tasks": ["tsp", "gen", "tsp2", "inf"]},
    "sketch": {"track": "sketch", "tasks": ["expand", "tsp-sketch", "inf", "write"]},
    "strict": {"recipe": "sr19-strict", "tasks": ["lin", "inf"], "changes": {"width": 8, "beam_size": 4}},
    "order": {"tasks": ["tsp"]},
    "forms": {"tasks": ["inf"]},
}
SKETCHES = [
    {"lemma": "paint", "Tense": "Past", "nsubj": {"lemma": "owl", "Definite": "Def"}},
    {"lemma": "want", "Tense": "Pres", "nsubj": {"lemma": "cat", "Definite": "Def", "Number": "Plur"}},
]


def run(*arguments):
    command = [sys.executable, "-m", "imsurreal", *map(str, arguments)]
    return subprocess.run(command, cwd=HERE, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def write_json(name, contents):
    lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in contents.items()]
    (HERE / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def make_inputs():
    """One input has a plural with no lemma, which must not be inflected again."""
    rows = ["1 The the DET _ Definite=Def|PronType=Art 2 det", "2 oxen _ NOUN _ Number=Plur 0 root"]
    text = toy.treebank(6, 7).replace("owl", "eel")
    (HERE / "ud.conllu").write_text(text, encoding="utf-8")
    for track in ("shallow", "deep"):
        run("prepare", "ud.conllu", "--blind", "--track", track, "-o", f"{track}.conllu")
        run("align", "ud.conllu", f"{track}.conllu", f"{track}.aligned")
    (HERE / "no-lemma.conllu").write_text("".join("\t".join([*row.split(), "_", "_\n"]) for row in rows) + "\n")
    (HERE / "sketches.jsonl").write_text("".join(json.dumps(each) + "\n" for each in SKETCHES))


def make_models(scratch):
    train, dev, forms = (scratch / name for name in ("en_toy-ud-train.conllu", "en_toy-ud-dev.conllu", "forms.tsv"))
    train.write_text(toy.treebank(200, 0), encoding="utf-8")
    dev.write_text(toy.treebank(10, 1), encoding="utf-8")
    forms.write_text("eel\teelen\tNumber=Plur\tNOUN\n")
    (HERE / "models").mkdir(exist_ok=True)
    outputs = {}
    for name, options in MODELS.items():
        path, files = HERE / "models" / f"{name}.safetensors", {"dictionary": forms, "extra_file": dev}
        options = {key: files.get(key, value) for key, value in options.items()}
        model = imsurreal.train(train, path, dev, **options | {"changes": TINY | options.get("changes", {})}).model
        for stage in model.stages:  # no setting makes these matrices small, but a few values compress well
            stage.weights |= {
                key: np.rint(array * 2) / 2 + 0 for key, array in stage.weights.items() if array.size > 4000
            }
        save_model(model, path, bits=8 if name == "default" else 16)
        if name not in ("order", "forms"):
            outputs[name] = interface.outputs(path, HERE)
    write_json("outputs.json", outputs)


def make_predictions():
    run("pred", "-m", "models/order.safetensors", "-i", "shallow.conllu", "-p", "ordered.pred")
    run("pred", "-m", "models/forms.safetensors", "-i", "ordered.pred", "-p", "inflected.pred")
    run("pred", "-m", "models/order.safetensors", "-i", "no-lemma.conllu", "-p", "verbatim.pred")
    commands = [
        "realize shallow.aligned -m models/default.safetensors --to tokens",
        "realize deep.aligned -m models/deep.safetensors",
        "pred -m models/default.safetensors -i shallow.aligned",
        "pred -m models/forms.safetensors -i verbatim.pred -p -",
        "evaluate ud.conllu inflected.pred",
        "detokenize inflected.pred - en",
    ]
    write_json("commands.json", {command: run(*command.split()) for command in commands})


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        make_inputs()
        make_models(Path(folder))
        make_predictions()
    write_json("options.json", interface.options())
    with tarfile.open(HERE / "models.tar.xz", "w:xz") as archive:
        archive.add(HERE / "models", "models")
    shutil.rmtree(HERE / "models")
