"""What the package declares. test_installed.py tries the built wheel."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from support import ROOT

from imsurreal.model_file import load_model, shipped_models

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
REQUIRED = {each.name: each.specifier for each in map(Requirement, PROJECT["dependencies"])}
LICENCES = ROOT / "models" / "licences"


@pytest.mark.parametrize(("name", "faulty", "mended"), [("nltk", "3.9", "3.9.1"), ("xopen", "2.0.1", "2.0.2")])
def test_releases_with_known_faults_are_shut_out(name, faulty, mended):
    assert list(REQUIRED[name].filter([faulty, mended])) == [mended]


def test_python_versions_are_those_that_dynet_has_wheels_for():
    assert REQUIRED["dynet38"] == "==2.2", "look up the wheels of the new release"
    versions = [f"3.{minor}" for minor in range(10, 17)]
    assert list(SpecifierSet(PROJECT["requires-python"]).filter(versions)) == ["3.11", "3.12", "3.13", "3.14"]


def test_every_imported_library_is_declared():
    extras = [each for extra, listed in PROJECT["optional-dependencies"].items() if extra != "test" for each in listed]
    requirements = list(map(Requirement, PROJECT["dependencies"] + extras))
    declared = {canonicalize_name(name) for each in requirements for name in (each.name, *each.extras)}
    imported = set()
    for path in (ROOT / "imsurreal").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    suppliers = packages_distributions()
    libraries = imported - sys.stdlib_module_names - {"imsurreal"}
    assert {
        each for each in libraries if declared.isdisjoint(map(canonicalize_name, suppliers.get(each, [each])))
    } == set()


def test_each_licence_of_the_models_is_declared_and_has_its_text():
    names = dict(re.findall(r"\]\((\S+\.txt)\) \| `(\S+)`", (LICENCES / "README.md").read_text(encoding="utf-8")))
    assert names.keys() == {path.name for path in LICENCES.glob("*.txt")}
    assert set(PROJECT["license"].split(" AND ")) == {"MIT", *names.values()}
    for model in shipped_models():
        assert set(load_model(model).about.get("licences", [])) <= set(names.values())
