"""Heat spreads from a few hot spots. `runner studio heat.py` shows it as it does."""

import numpy as np

import assay

plugin = assay.Plugin(
    "Heat on a plate whose edges are joined",
    size=assay.Parameter(192, "Cells along a side", at_least=1, at_most=4096, restarts=True),
    spots=assay.Parameter(40, "Hot at the start", at_least=1, at_most=1000, restarts=True),
    rate=assay.Parameter(0.1, "How much flows to each neighbour", at_least=0, at_most=0.25),
    steps=assay.Parameter(1, "In one run", at_least=1, counts_steps=True),
)
plugin.carry(warmed="plate")


@plugin.inputs
def inputs(rng, size, spots):
    plate = np.zeros((size, size), np.float32)
    plate[rng.integers(size, size=spots), rng.integers(size, size=spots)] = 100
    return {"plate": plate}


@plugin.reference
def reference(plate, rate, steps):
    plate = plate.astype(np.float64)
    for _ in range(steps):
        around = sum(np.roll(plate, shift, axis) for shift in (-1, 1) for axis in (0, 1))
        plate = plate + rate * (around - 4 * plate)
    return {"warmed": plate}


@plugin.show
def show(warmed):
    return assay.Field("Temperature", warmed)


@plugin.variant("cpu.padded")
def padded(plate, rate, steps):
    """Slices of a padded copy"""
    for _ in range(steps):
        wide = np.pad(plate, 1, "wrap")
        around = wide[:-2, 1:-1] + wide[2:, 1:-1] + wide[1:-1, :-2] + wide[1:-1, 2:]
        plate = plate + np.float32(rate) * (around - 4 * plate)
    return {"warmed": plate}
