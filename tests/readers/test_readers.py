"""A result file opens as it is in h5py, xarray, pandas and ncdump."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import h5py
import numpy as np
import xarray

RUNNER = Path(os.environ["RUNNER"])


class Readers(unittest.TestCase):
    def sweep(self, yaml):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        study, out = Path(folder.name, "study.yaml"), Path(folder.name, "out.h5")
        study.write_text(yaml, encoding="utf-8")
        fixtures = RUNNER.parent / "fixtures"
        command = [RUNNER, study, "-o", out, "--plugin-dir", fixtures]
        subprocess.run(command, capture_output=True, check=False)
        return out

    def echo(self):
        return self.sweep(
            "plugin: echo\nparams: {label: naïve}\nsweep: {count: [1, 7]}\n"
            "save: grid\nmeasure: {min_samples: 8, max_samples: 8}\n"
        )

    def test_h5py(self):
        with h5py.File(self.echo()) as file:
            self.assertEqual(file.attrs["format"], "assay-results")
            self.assertEqual(file.attrs["format_version"], 1)
            self.assertEqual(file.attrs["complete"], 1)
            self.assertEqual(list(file["cases/label"].asstr()), ["naïve"] * 4)
            self.assertEqual(file["cases/median_s"].attrs["units"], "s")
            self.assertEqual(file["cases/median_s"].dims[0][0].name, "/cases/case")
            grid = file["outputs/2/grid"][()]
            self.assertEqual(grid.dtype, np.int16)
            self.assertEqual(grid.tolist(), [[7, 8, 9], [10, 11, 12]])

    def test_xarray_and_pandas(self):
        path = self.echo()
        cases = xarray.load_dataset(path, group="cases").to_dataframe()
        samples = xarray.load_dataset(path, group="samples").to_dataframe()
        machines = xarray.load_dataset(path, group="machines").to_dataframe()
        self.assertEqual(list(cases.index), [0, 1, 2, 3])
        self.assertEqual(list(cases.variant), ["cpu.first", "cpu.second"] * 2)
        self.assertGreater(machines.cores[0], 0)
        times = samples.groupby("case").time_s
        np.testing.assert_allclose(cases.median_s, times.median())
        np.testing.assert_allclose(cases.mean_s, times.mean())
        np.testing.assert_allclose(cases.stddev_s, times.std())

    def test_ncdump(self):
        text = subprocess.check_output(["ncdump", self.echo()], text=True)
        self.assertIn("double median_s(case)", text)
        self.assertIn("count = 1, 1, 7, 7 ;", text)

    def test_a_file_without_samples(self):
        path = self.sweep("plugin: faulty\nvariants: cpu.throws\n")
        self.assertIn('"error"', subprocess.check_output(["ncdump", path], text=True))
        self.assertEqual(xarray.load_dataset(path, group="samples").time_s.size, 0)
        self.assertTrue(np.isnan(xarray.load_dataset(path, group="cases").median_s[0]))


if __name__ == "__main__":
    unittest.main()
