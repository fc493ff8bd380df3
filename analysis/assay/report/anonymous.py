"""A page is for sharing, so it names no host and no home folder, even if its files do."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from assay.results import Results


def without_homes(text: str) -> str:
    """With ~ for the reader's home folder, and for those in the usual places."""
    own = os.path.expanduser("~").rstrip("/")
    homes = [re.escape(home) for home in (own, os.path.realpath(own)) if own and home != "/"]
    homes.append(r"/(?:home\d*|[Uu]sers)/[\w.@-]+|/root")
    return re.sub(rf"(?:(?<![\w./~-])|(?<=-[A-Z]))(?:{'|'.join(homes)})(?![\w.@-])", "~", text)


def anonymous(files: Mapping[str, Results]) -> dict[str, Results]:
    hosts = (name for file in files.values() for name in file.machines.get("hostname", []) if name)
    numbered = {name: f"machine {number}" for number, name in enumerate(dict.fromkeys(hosts), 1)}
    return {label: _anonymous(file, numbered | {"": ""}) for label, file in files.items()}


def _anonymous(file: Results, hosts: Mapping[str, str]) -> Results:
    machines = _table_without_homes(file.machines)
    if "hostname" in machines:
        machines["hostname"] = file.machines["hostname"].map(hosts)
    if "plugin_path" in machines:
        machines["plugin_path"] = machines["plugin_path"].map(os.path.basename)
    attrs = {k: without_homes(v) if isinstance(v, str) else v for k, v in file.attrs.items()}
    return replace(file, attrs=attrs, cases=_table_without_homes(file.cases), machines=machines)


def _table_without_homes(table: pd.DataFrame) -> pd.DataFrame:
    changed = table.copy()
    for name in table.select_dtypes(exclude="number"):
        texts = table[name].unique()
        if any("/" in str(text) for text in texts):
            changed[name] = table[name].map({text: without_homes(str(text)) for text in texts})
    return changed
