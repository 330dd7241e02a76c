"""A model's card, in Markdown, from nothing but what its file records."""

import re
import shlex
from collections.abc import Iterable, Sequence
from typing import Any

from imsurreal.formats.names import treebank_of
from imsurreal.formats.tsv import printable
from imsurreal.languages.codes import language_name
from imsurreal.model_file import Model

_WORK = {
    "expand": "adds function words, agreement and punctuation",
    **dict.fromkeys(["tsp", "tsp-sketch", "tsp-full", "lin", "lin-full"], "orders the words"),
    "swap": "moves words across phrases",
    "gen": "adds function words and punctuation",
    "tsp2": "orders the completed tree again",
    "inf": "inflects",
    "con": "contracts",
    "case": "sets capitals",
    "space": "sets spacing",
    "write": "sets capitals and spacing",
}
_USES = {"train": "Train", "extra": "Extra", "dictionaries": "Dictionary"}
_MARKUP = re.compile(r"[\\`*\[\]<>|&#~!$]|(?<![^\W_])_|_(?![^\W_])")  # an underscore inside a word is plain


def treebanks_of(model: Model) -> list[str]:
    """The train files' treebanks, or their names where these do not tell."""
    records = [*model.about.get("train", ()), *model.about.get("init", {}).get("train", ())]
    return list(dict.fromkeys(treebank_of(each["file"]) or each["file"] for each in records))


def model_card(model: Model, name: str) -> str:
    """`name` is what to give `realize -m`."""
    parts = [f"# {_text(name)}", _summary(model), _usage(model, name), *_data(model), *_scores(model)]
    return "\n\n".join(parts) + "\n"


def _summary(model: Model) -> str:
    about = model.about
    language = language_name(about["language"]) if about["language"] else "No language"
    made = f"imsurreal {about['version']}, with the recipe {about['recipe']} and the seed {about['seed']}"
    lines = [
        f"{language}, {about['track']} track, from {', '.join(treebanks_of(model))}.",
        f"It was trained by {made}.",
    ]
    if earlier := about.get("init"):
        lines.append(f"It continues from the model {earlier['model']}, whose file has the SHA-256 {earlier['sha256']}.")
        if earlier["copied"]:
            lines.append(f"These stages are copied from there, with their scores: {', '.join(earlier['copied'])}.")
    if about.get("extra"):
        lines.append("It also learned from outside text, parsed automatically, so its scores are not closed-track.")
    if model.bits:
        lines.append(f"Its weights are stored in {model.bits} bits.")
    if about.get("unfinished"):
        lines.append("Its training was interrupted.")
    return "\n".join(map(_text, lines))


def _usage(model: Model, name: str) -> str:
    source = "--from json sketches.jsonl" if model.about["track"] == "sketch" else "input.conllu"
    argument = shlex.quote(printable(name))
    return f"    imsurreal realize {source} -m {argument}"


def _data(model: Model) -> list[str]:
    about = model.about
    sources = [(use, each) for key, use in _USES.items() for each in about.get(key, ())]
    sources += [(f"{use}, earlier", each) for key, use in _USES.items() for each in about.get("init", {}).get(key, ())]
    sources += [("Dev", about["dev"])] if isinstance(about.get("dev"), dict) else []
    rows = [(_use(use, each, model), _file(each), _size(each), each.get("sha256", "")) for use, each in sources]
    parts = ["## Data and licence", _table(("Use", "File", "Size", "SHA-256 of its rows"), rows)]
    if licences := about.get("licences"):
        parts.append(f"The model holds words of its data, and is under its licences: {_text(', '.join(licences))}.")
    else:
        parts.append("The model holds words of its data, and is under its licence. `train --licence` recorded none.")
    if credits := about.get("credits"):
        parts += ["The data is the work of:", "\n".join(f"- {_text(credit)}" for credit in credits)]
    return parts


def _use(use: str, source: dict[str, Any], model: Model) -> str:
    is_for_some = 0 < len(source.get("stages", ())) < len(model.stages)
    return f"{use}, for {', '.join(source['stages'])}" if is_for_some else use


def _file(source: dict[str, Any]) -> str:
    return f"{source['file']} ({source['release']})" if "release" in source else source.get("file", "")


def _size(source: dict[str, Any]) -> str:
    return next((f"{source[unit]:,} {unit}" for unit in ("sentences", "entries") if unit in source), "")


def _scores(model: Model) -> list[str]:
    rows = [
        (
            stage.task,
            _WORK.get(stage.task, "") + (", and places the marks" if stage.settings.punctuates else ""),
            f"{sum(array.size for array in stage.weights.values()):,}",
            f"{stage.record['step']:,}",
            f"{stage.record['measure']} {stage.record['dev']:.2f}",
        )
        for stage in model.stages
    ]
    parts = ["## Stages and scores", _table(("Stage", "Work", "Weights", "Steps", "On dev"), rows)]
    sentences = ["Each stage is scored with the earlier ones gold."]
    if "dev_bleu" in model.about:
        sentences.append(f"Together they reach a dev BLEU of {model.about['dev_bleu']:.2f}, which ignores case.")
    if model.about["track"] == "shallow" and model.stages[0].settings.marks:
        sentences.append("The dev trees have the shared task's `lin=` marks; trees without them score less.")
    return [*parts, "\n".join(sentences)]


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *([_text(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))
