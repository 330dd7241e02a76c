"""Describes the installed imsurreal as its users meet it. The releases wrote tests/released with this same code."""

import click

import imsurreal
from imsurreal.cli import cli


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


def options():
    """For each command, its options with the number of values that each takes."""
    return {
        name: {
            flag: 0 if each.is_flag else each.nargs
            for each in command.params
            if isinstance(each, click.Option)
            for flag in each.opts + each.secondary_opts
        }
        for name, command in sorted(commands().items())
    }


def outputs(model, folder):
    """What a model makes of the folder's input: sentences, and the scores of their orders."""
    realizer = imsurreal.load(model)
    if realizer.track == "sketch":
        return {"texts": [realizer.realize(each).text for each in imsurreal.read(folder / "sketches.jsonl", "json")]}
    trees = list(imsurreal.read(folder / f"{realizer.track}.conllu"))
    return {
        "texts": [realizer.realize(tree).text for tree in trees],
        "scores": [round(realizer.nbest(tree, 1)[0][0], 4) for tree in trees],
    }
