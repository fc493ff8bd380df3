"""Runs the runner from a script or a notebook."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NoReturn

import assay.worker

if TYPE_CHECKING:
    from assay.results import Results

_FILE_ANNOUNCED = "; results are in "


class RunError(RuntimeError):
    """The runner wrote no results. The message is what it said."""


def find_runner() -> str:
    """ASSAY_RUNNER, the one that came with this package, or the one on the path."""
    package = Path(__file__).absolute().parent
    own = [package / "prefix/bin/runner"]
    if package.parent.match("share/assay/analysis"):
        own.append(package.parents[3] / "bin/runner")
    chosen = os.environ.get("ASSAY_RUNNER")
    for name in [chosen] if chosen else [*map(str, own), "runner"]:
        if found := shutil.which(name):
            return found
    raise RunError("there is no runner: install it, and put it on the path or in ASSAY_RUNNER")


def _environment() -> dict[str, str]:
    return {**os.environ, "ASSAY_PYTHON": os.environ.get("ASSAY_PYTHON") or sys.executable}


def become_runner() -> NoReturn:
    """The command `runner` that pip installs."""
    for number in signal.SIGPIPE, signal.SIGXFSZ:  # Python has had them ignored.
        signal.signal(number, signal.SIG_DFL)
    os.execve(find_runner(), sys.argv, _environment())


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"an experiment cannot hold {value!r}")


def _yaml(value: Any) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False)


def _pass_on(lines: Iterable[str], to: IO[str] | None, kept: list[str]) -> None:
    """A notebook shows only what goes through sys.stdout and sys.stderr."""
    for line in lines:
        kept.append(line)
        if to is not None:
            print(line, end="", file=to, flush=True)


def run(
    experiment: str | os.PathLike[str] | Mapping[str, Any],
    /,
    *flags: str | os.PathLike[str],
    variants: str | Sequence[str] = (),
    output: str | os.PathLike[str] | None = None,
    quiet: bool = False,
    **settings: Any,
) -> "Results":
    """Runs an experiment file, a plugin by its file or name, or a dict with an experiment's keys.

    `flags` are the runner's, such as "--resume". Each further keyword sets a parameter, or with a
    list sweeps it; `measure`, `inputs` and `tune` take dicts. A failed case is a row like any other.
    """
    from assay.results import load

    if assay.worker.is_serving:
        raise RunError('in a plugin, put assay.run under `if __name__ == "__main__":`')
    text = _yaml(dict(experiment)) if isinstance(experiment, Mapping) else ""
    # So that no name can be taken for a flag or a command.
    file = "-" if isinstance(experiment, Mapping) else os.path.join(os.curdir, experiment)
    if isinstance(experiment, str) and experiment.isidentifier() and not os.path.exists(file):
        file, text = "-", _yaml({"plugin": experiment})
    words = [find_runner(), file, *(os.fspath(flag) for flag in flags)]
    words += [
        f"--variant={name}" for name in ([variants] if isinstance(variants, str) else variants)
    ]
    words += [] if output is None else [f"--output={os.fspath(output)}"]
    for section in "measure", "inputs", "tune":
        if isinstance(settings.get(section), Mapping):
            settings.update(
                {f"{section}.{key}": value for key, value in settings.pop(section).items()}
            )
    for key, value in settings.items():
        if key.startswith("inputs.") and not isinstance(value, str | os.PathLike):
            raise TypeError(f"{key} must be a file's path; numpy.save writes one")
        words += [
            "--set",
            f"{key}={os.fspath(value) if isinstance(value, str | os.PathLike) else _yaml(value)}",
        ]

    printed, said = _follow(words, text, quiet)
    _, announced, path = "".join(printed[-1:]).partition(_FILE_ANNOUNCED)
    if not announced:
        raise RunError("".join(said[-50:]).strip() or "the runner wrote no results")
    return load(path.removesuffix("\n"))


def _follow(words: list[str], text: str, quiet: bool) -> tuple[list[str], list[str]]:
    """Runs the command with this text as its input. Returns the lines of stdout and of stderr."""
    printed: list[str] = []
    said: list[str] = []
    pipe = subprocess.PIPE
    with subprocess.Popen(
        words,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        env=_environment(),
        encoding="utf-8",
        errors="replace",
    ) as runner:
        assert runner.stdin and runner.stdout and runner.stderr
        reader = threading.Thread(target=_pass_on, args=(runner.stdout, None, printed))
        reader.start()
        try:
            with suppress(BrokenPipeError), runner.stdin:
                runner.stdin.write(text)
            _pass_on(runner.stderr, None if quiet else sys.stderr, said)
        except KeyboardInterrupt:  # It keeps the cases that have finished.
            runner.send_signal(signal.SIGINT)
            _pass_on(runner.stderr, None, said)
            raise
        finally:
            reader.join()
            _pass_on(printed, None if quiet else sys.stdout, [])
    return printed, said
