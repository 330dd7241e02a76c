"""Describes the installed imsurreal as its users meet it. The release wrote tests/released with this same code."""

import dataclasses
import inspect
import pkgutil

import click

import imsurreal
from imsurreal.cli import cli

# What the release's docs import or name, beside `imsurreal.__all__`.
DOCUMENTED = [
    "imsurreal.analysis.freedom:measure_freedom",
    "imsurreal.analysis.length:measure_length",
    "imsurreal.analysis.report:page",
    "imsurreal.analysis.systems:measure_errors",
    "imsurreal.analysis.treebank:read_attested",
    "imsurreal.scoring.bleu:corpus_bleu",
    "imsurreal.scoring.scores:score_files",
    "imsurreal.settings:Settings",
]


def commands():
    """Every command and subcommand, by the words that call it."""
    found, stack = {}, [("imsurreal", cli)]
    while stack:
        name, command = stack.pop()
        found[name] = command
        if isinstance(command, click.Group):
            context = click.Context(command)
            stack += [(f"{name} {each}", command.get_command(context, each)) for each in command.list_commands(context)]
    return found


def plain(value):
    """A default as JSON holds it, or None if it is not a plain value."""
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return value if isinstance(value, str | int | float) else None


def command_parameter(parameter):
    return {
        "required": parameter.required,
        "values": 0 if getattr(parameter, "is_flag", False) else parameter.nargs,
        "multiple": parameter.multiple,
        "default": plain(parameter.default),
        "choices": list(getattr(parameter.type, "choices", ())),
    }


def command_line(command):
    options = [each for each in command.params if isinstance(each, click.Option)]
    return {
        "arguments": [command_parameter(each) for each in command.params if isinstance(each, click.Argument)],
        "options": {flag: command_parameter(each) for each in options for flag in each.opts + each.secondary_opts},
    }


def signature(function):
    return [
        {
            "name": each.name,
            "kind": each.kind.name,
            "required": each.default is each.empty,
            "default": plain(each.default),
        }
        for each in inspect.signature(function).parameters.values()
    ]


def public_names():
    """Functions, classes and the classes' public methods, by name."""
    found = {
        name: pkgutil.resolve_name(name) for name in [f"imsurreal:{each}" for each in imsurreal.__all__] + DOCUMENTED
    }
    for name, value in list(found.items()):
        if inspect.isclass(value) and issubclass(value, Exception):
            del found[name]
        elif inspect.isclass(value):
            methods = inspect.getmembers(value, lambda member: inspect.isfunction(member) or inspect.ismethod(member))
            found |= {f"{name}.{method}": function for method, function in methods if not method.startswith("_")}
    return found


def instances(folder):
    """One of each public class, and of what public functions return."""
    from imsurreal.scoring.scores import score_files
    from imsurreal.settings import Settings

    paths = [folder / "models" / f"{name}.safetensors" for name in ("default", "words")]
    realizer, tree = imsurreal.load(paths[0]), next(iter(imsurreal.read(folder / "shallow.conllu")))
    return {
        "Draft": realizer.realize(tree),
        "Ensemble": imsurreal.load_ensemble(paths),
        "Realizer": realizer,
        "Scores": score_files(folder / "ud.conllu", folder / "inflected.pred"),
        "Settings": Settings(),
        "Tree": tree,
        "Word": tree.words[0],
    }


def describe(folder):
    from imsurreal.settings import Settings

    errors = [imsurreal.InputError, imsurreal.SettingError]
    return {
        "all": imsurreal.__all__,
        "commands": {name: command_line(command) for name, command in sorted(commands().items())},
        "signatures": {name: signature(function) for name, function in public_names().items()},
        "attributes": {
            name: [each for each in dir(instance) if not each.startswith("_")]
            for name, instance in instances(folder).items()
        },
        "errors": {error.__name__: [base.__name__ for base in error.__mro__] for error in errors},
        "settings": dataclasses.asdict(Settings()),
    }


def outputs(model, folder):
    """What a model makes of the folder's input: sentences, their orders' scores, and the first tree's best three."""
    realizer = imsurreal.load(model)
    trees = list(imsurreal.read(folder / f"{realizer.track}.conllu"))
    return {
        "texts": [realizer.realize(tree).text for tree in trees],
        "scores": [round(realizer.nbest(tree, 1)[0][0], 4) for tree in trees],
        "best": [draft.text for _, draft in realizer.nbest(trees[0], 3)],
    }
