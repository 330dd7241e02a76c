"""Compiles the modules in csrc/ and installs models/ inside the package."""

import os
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

# IMSURREAL_CHECKED=1 turns bounds checks back on, for debugging the core.
checked = os.environ.get("IMSURREAL_CHECKED") == "1"
# A folder of its own, or a later plain build would take the checked modules to be up to date.
build_folder = "build/checked" if checked else "build/plain"
flags = ["-O0", "-g"] if checked else ["-O3", "-g0"]

# Each module goes where its type stub lies.
extensions = [
    Extension(".".join(stub.with_suffix("").parts), [f"csrc/{stub.stem}.pyx"], extra_compile_args=flags)
    for stub in sorted(Path("imsurreal").rglob("*.pyi"))
    if stub.stem != "native"
]

# The kernels fit DyNet's wheels for this platform alone. Where they fail to compile, DyNet's own serve.
kernel_files = sorted(map(str, Path("csrc/kernels").iterdir()))
kernels = Extension(
    "imsurreal.nn.native",
    ["csrc/native.pyx", *(name for name in kernel_files if name.endswith(".cpp"))],
    include_dirs=["csrc"],
    depends=kernel_files,
    language="c++",
    libraries=["dl"],
    # The compiler may not fuse a product with a sum, or each version of it could round in its own way.
    extra_compile_args=[*flags, "-std=c++17", "-ffp-contract=off", "-fvisibility=hidden"],
)
if sysconfig.get_platform() == "linux-x86_64" and not checked:  # they are slow to compile, and have no checks
    extensions.append(kernels)

modules = cythonize(
    extensions,
    build_dir=f"{build_folder}/cython",
    include_path=["csrc"],
    compiler_directives={"language_level": 3, "boundscheck": checked, "wraparound": False, "cdivision": True},
)
for module in modules:
    module.optional = module.name == kernels.name  # cythonize drops this setting

setup(
    packages=[*find_packages(include=["imsurreal*"]), "imsurreal.models"],
    package_dir={"imsurreal.models": "models"},
    package_data={"": ["py.typed", "*.pyi", "*.tsv", "templates/*"], "imsurreal.models": ["*.md", "*/*"]},
    options={"build": {"build_base": build_folder}},
    ext_modules=modules,
)
