"""Known slowdowns and known noise, for the scripts that measure error rates."""

import multiprocessing
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def build(folder: Path, passes: int) -> Path:
    """A plugin whose time goes with the number of passes."""
    folder.mkdir()
    flags = ["-std=c++20", "-O2", "-fopenmp", "-shared", "-fPIC", "-fvisibility=hidden"]
    source = ["-I", str(ROOT / "core/sdk"), str(ROOT / "benchmarks/planted.cpp")]
    library = ["-o", str(folder / "planted.so")]
    subprocess.run(["g++", *flags, f"-DPASSES={passes}", *source, *library], check=True)
    return folder


def take_a_core(_seed: int) -> None:
    while True:
        pass


def copy_in_bursts(seed: int) -> None:
    """Copies that outgrow the caches, half of the time."""
    lengths = random.Random(seed)
    source, target = bytearray(1 << 25), bytearray(1 << 25)
    while True:
        until = time.monotonic() + lengths.expovariate(1 / 0.05)
        while time.monotonic() < until:
            target[:] = source
        time.sleep(lengths.expovariate(1 / 0.05))


@contextmanager
def running(noise: Callable[[int], None], count: int) -> Iterator[None]:
    processes = [multiprocessing.Process(target=noise, args=(seed,)) for seed in range(count)]
    for process in processes:
        process.start()
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.join()
