"""Runs a plugin's file, and finds out what it has brought in."""

import importlib.metadata
import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from assay.failure import Failure
from assay.plugin import LIBRARIES, Plugin


def run_file(path: str | os.PathLike[str]) -> ModuleType:
    """As `python FILE` would, but for `__name__`."""
    file = os.path.abspath(path)
    name = "assay_" + "".join(c if c.isalnum() else "_" for c in Path(file).stem)
    while name in sys.modules:
        name += "_"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = file
    if os.path.dirname(file) not in sys.path:
        sys.path.insert(0, os.path.dirname(file))
    # Not through stored bytecode, which may be stale.
    loader = SourceFileLoader(name, file)
    exec(loader.source_to_code(loader.get_data(file), file), vars(module))
    return module


def load_plugin(path: str) -> Plugin:
    sys.argv[:] = [path]
    found = {
        id(value): value for value in vars(run_file(path)).values() if isinstance(value, Plugin)
    }
    if len(found) != 1:
        raise Failure(f"it must make one assay.Plugin or assay.extend, and makes {len(found)}")
    return found.popitem()[1]


def users_modules() -> list[str]:
    """The files of those imported so far that are neither installed nor this package's."""
    installed: list[str] = [
        sysconfig.get_path("stdlib"),
        sysconfig.get_path("platstdlib"),
        os.path.dirname(os.__file__),
    ]
    installed += [*site.getsitepackages(), site.getusersitepackages()]
    others = [
        Path(folder).resolve()
        for folder in [*installed, os.path.dirname(os.path.dirname(__file__))]
    ]
    # Asking for the attribute would wake a lazy module.
    files = {vars(m).get("__file__") for m in list(sys.modules.values()) if type(m) is ModuleType}
    paths = [Path(file) for file in files if file and not file.startswith(tuple(installed))]
    return sorted(
        str(path)
        for path in paths
        if path.is_absolute()
        and path.is_file()
        and not {"site-packages", "dist-packages"} & set(path.parts)
        and not any(map(path.resolve().is_relative_to, others))
    )


def versions(needed: Iterable[str]) -> str:
    """Of the array libraries that the plugin names or has imported."""
    found = []
    for name in (*LIBRARIES, "triton"):
        if name in sys.modules:
            found.append(f"{name} {getattr(sys.modules[name], '__version__', '')}")
        elif name in needed:
            with suppress(ImportError):
                found.append(f"{name} {importlib.metadata.version(name)}")
    return ", ".join(found)
