"""Compiles the search core in csrc/ and installs models/ inside the package."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

# IMSURREAL_CHECKED=1 turns bounds checks back on, for debugging the core.
checked = os.environ.get("IMSURREAL_CHECKED") == "1"
# A folder of its own, or a later plain build would take the checked modules to be up to date.
build_folder = "build/checked" if checked else "build/plain"

extensions = [
    Extension(f"imsurreal.search.{source.stem}", [source.as_posix()], extra_compile_args=["-O3"])
    for source in sorted(Path("csrc").glob("*.pyx"))
]

setup(
    packages=[*find_packages(include=["imsurreal*"]), "imsurreal.models"],
    package_dir={"imsurreal.models": "models"},
    package_data={"": ["py.typed", "*.pyi", "*.tsv", "templates/*"], "imsurreal.models": ["*.md", "*/*"]},
    options={"build": {"build_base": build_folder}},
    ext_modules=cythonize(
        extensions,
        build_dir=f"{build_folder}/cython",
        include_path=["csrc"],
        compiler_directives={"language_level": 3, "boundscheck": checked, "wraparound": False, "cdivision": True},
    ),
)
