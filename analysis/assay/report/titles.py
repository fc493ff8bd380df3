"""The host's columns in words. A plugin's own keep their names."""

import re

import pandas as pd

SHARES_OF_ROOFS = ("run_bandwidth_share", "run_compute_share", "run_roof_share")

_TITLES = {
    "_file": "file",
    "median_s": "median time",
    "mean_s": "mean time",
    "min_s": "least time",
    "stddev_s": "standard deviation",
    "ci_low_s": "low end of the interval",
    "ci_high_s": "high end of the interval",
    "stopped_by": "stopped by",
    "upload_s": "upload time",
    "download_s": "download time",
    "peak_host_bytes": "peak host memory",
    "peak_device_bytes": "peak GPU memory",
    "items_per_s": "throughput",
    "bytes_per_s": "bandwidth",
    "speedup": "speed-up",
    "run_operations_per_s": "compute rate",
    "run_bandwidth_share": "share of the bandwidth limit",
    "run_compute_share": "share of the compute peak",
    "run_roof_share": "share of the nearer limit",
    "run_spill_bytes": "spills",
    "run_shared_bytes": "shared memory",
    "run_ratio": "time over the other build's",
    "run_against_s": "time of the other build",
    "run_search_s": "time since the search began",
    "run_busy_s": "busy time",
    "run_power_w": "mean power",
    "run_energy_error_j": "uncertainty of the energy",
    "run_occupancy": "possible occupancy",
    "run_sm_use": "multiprocessor use",
    "run_fma_use": "float32 use",
    "run_fp64_use": "float64 use",
    "run_alu_use": "integer use",
    "run_special_use": "special function use",
    "run_load_store_use": "load and store use",
}
_MACHINE_TITLES = {
    "memory_bytes_per_s": "memory bandwidth",
    "gpu_bytes_per_s": "GPU bandwidth",
    "least_memory_bytes_per_s": "memory bandwidth, at least",
    "least_gpu_bytes_per_s": "GPU bandwidth, at least",
}


def _words(name: str) -> str:
    words = re.sub(r"_(bytes|hz|j|s|w)$", "", name).replace("_", " ")
    return re.sub(r"\b(cpu|dram|gpu|l1|l2|os|sm)\b", lambda word: word[0].upper(), words)


def title_of(column: str) -> str:
    """Without its unit, which the figures carry."""
    if column in _TITLES or not column.startswith("run_"):
        return _TITLES.get(column, column)
    name = column.removeprefix("run_")
    return name if "__" in name else _words(name)  # CUPTI's are known by their own names.


def machine_title(column: str) -> str:
    return _MACHINE_TITLES.get(column) or _words(column.replace("operations_per_s", "peak"))


def units_of(cases: pd.DataFrame) -> dict[str, str]:
    """Where people use others than the file's."""
    shares = re.compile(r"run_(?!.*__).*(share|use|hit_rate|occupancy|drift)")
    units = {str(name): "%" for name in cases if shares.fullmatch(str(name))}
    precisions = {str(name) for name in cases.get("run_precision", [])}
    has_integers = any(name.startswith("int") for name in precisions)
    units["run_operations_per_s"] = "OP/s" if has_integers else "FLOP/s"
    return units | {"speedup": "×", "run_ratio": "×"}
