"""Trained models in the roles that the analyses have for them. DyNet loads only if one is asked for."""

from imsurreal.analysis.length import Linearizer
from imsurreal.analysis.order_errors import Judge
from imsurreal.errors import InputError
from imsurreal.syntax.draft import Draft
from imsurreal.syntax.marks import without_marks
from imsurreal.syntax.tree import Tree
from imsurreal.system.files import FilePath, display_name


def load_linearizer(model: FilePath) -> Linearizer:
    """The model's ordering stages. They are shown no `lin=` marks, which would give away part of the attested order."""
    from imsurreal.realizer.loading import load

    realizer = load(model)
    if realizer.track == "deep":
        raise InputError(f"{display_name(model)} is a deep model; ordering a treebank's own words takes a shallow one")

    def linearize(tree: Tree) -> Draft:
        return Draft(tree, realizer.order(without_marks(Draft(tree))).order)

    return linearize


def load_judge(model: FilePath, *, marks: bool = False) -> Judge:
    from imsurreal.realizer.loading import load

    realizer = load(model)
    return Judge(realizer.order_score, marks, realizer.track)
