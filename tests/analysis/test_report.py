"""What the page holds."""

import re
import sys
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import h5py
import numpy as np
import pytest

import assay
from assay.cli import main
from assay.report import write_report
from assay.report.chart import house_style
from assay.report.page import Page
from assay.report.scales import is_geometric
from assay.report.study import label_files
from assay.report.text import quantity

BRIEF = "\nmeasure: {min_samples: 6, max_samples: 6}\n"
MARKUP = "</script></svg><img src=x onerror=alert(1)> $x^$ & \"' ]]>"


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)


def draw(*paths):
    with house_style():
        return Page([assay.load(path) for path in paths])


def sections(page):
    return re.findall("<h2>(.*?)</h2>", page.html)


def legend_of(chart):
    return [text.get_text() for text in chart.figure.legends[0].get_texts()]


def marked(axes):
    """The points that have markers."""
    lines = [line for line in axes.lines if line.get_marker() != "None"]
    return sorted(tuple(point) for line in lines for point in line.get_xydata())


def test_a_plot_entry_shows_each_case_where_it_belongs(version_1):
    cases = assay.load(version_1).cases
    ok = cases[cases.status == "ok"]
    page = draw(version_1)
    assert {"Plots", "Speed-up", "Saved arrays", "Samples", "Cases", "Machine"} < {*sections(page)}
    axes, strip = page.charts[0].figure.axes
    assert axes.get_xscale() == "log"
    assert marked(axes) == sorted(zip(ok.width, ok.median_s, strict=True))
    bars = sorted((*low, high[1]) for bars in axes.collections for low, high in bars.get_segments())
    assert bars == sorted(zip(ok.width, ok.ci_low_s, ok.ci_high_s, strict=True))
    assert len(legend_of(page.charts[0])) == 6
    assert [label.get_text() for label in strip.get_yticklabels()] == ["skipped"]
    assert [x for x, _ in marked(strip)] == [16, 16, 32, 32, 64, 64]


def test_an_upper_bound_is_not_drawn_as_a_time(sweep):
    path = sweep(
        "plugin: crowded\nvariants: cpu.suspended\nsweep: {hits: [0, 1000]}\n"
        "measure: {max_samples: 6, budget: 1ms, disturbed: retake}"
    )
    page = draw(path)
    axes, strip = page.charts[0].figure.axes
    assert [x for x, _ in marked(axes)] == [0]
    assert [label.get_text() for label in strip.get_yticklabels()] == ["disturbed"]
    texts = Parsed(page.html).texts
    assert any(text.startswith("≤ 2") for text in texts)
    assert any("only an upper bound" in text for text in texts)


def test_the_page_needs_nothing_else(version_1):
    tags = Parsed(draw(version_1).html).tags
    links = [attrs[name] for _, attrs in tags for name in ("src", "href") if name in attrs]
    assert {link.partition(";")[0] for link in links if link[0] != "#"} == {"data:image/png"}
    ids = [attrs["id"] for _, attrs in tags if "id" in attrs]
    assert len(set(ids)) == len(ids)
    assert {link[1:] for link in links if link[0] == "#"} <= set(ids)


def test_without_an_entry_the_longest_axis_is_plotted(sweep):
    page = draw(sweep("plugin: echo\nsweep: {scale: [1, 2], count: [1, 2, 3]}" + BRIEF))
    axes = page.charts[0].figure.axes[0]
    assert (axes.get_xlabel(), axes.get_xscale()) == ("count", "linear")
    assert legend_of(page.charts[0])[:2] == ["cpu.first, scale=1", "cpu.first, scale=2"]
    assert "Phases" in sections(page)


@pytest.mark.parametrize(
    ("cases", "legend"),
    [
        (
            "{count: 1, label: a}, {count: 2, label: b}, {count: 3, label: a}",
            ["label=a", "label=b"],
        ),
        ("{count: 1, scale: 2}, {count: 2, scale: 4}, {count: 3, scale: 6}", ["cpu.first"]),
    ],
)
def test_a_line_joins_only_like_cases(sweep, cases, legend):
    yaml = f"plugin: echo\nvariants: cpu.first\ncases: [{cases}]\nplot: {{x: count}}"
    assert legend_of(draw(sweep(yaml + BRIEF)).charts[0]) == legend


def test_a_setting_with_which_every_case_failed_has_its_own_series(sweep):
    yaml = """
    plugin: cuckoo
    variants: cpu.serial
    params: {keys: 4096}
    sweep: {hashes: [2, 3], ratio: [1.3, 1.4, 1.5]}
    """
    assert legend_of(draw(sweep(yaml)).charts[0]) == ["hashes=2", "hashes=3"]


def test_an_overlay_names_the_settings_in_which_its_files_differ(sweep):
    yaml = "plugin: echo\nvariants: cpu.first\nsweep: {count: [1, 2]}" + BRIEF
    page = draw(sweep(yaml, name="a"), sweep(yaml, "--set", "scale=9", name="b"))
    assert legend_of(page.charts[0]) == ["scale=1.5, a.h5", "scale=9, b.h5"]


def test_cases_that_are_not_ok_are_named_on_the_plot(sweep):
    path = sweep("plugin: faulty\nvariants: [cpu.good, cpu.nan, cpu.throws]" + BRIEF, status=1)
    page = draw(path)
    words = [text.get_text() for text in page.charts[0].figure.axes[0].texts]
    assert words == [quantity(assay.load(path).cases.median_s[0], "s"), "wrong", "error"]
    assert "invariant" in page.html


@pytest.mark.parametrize("axis", ["", "sweep: {n: [4, 16, 64]}"])
def test_no_case_is_ok(sweep, axis):
    page = draw(sweep(f"plugin: faulty\nvariants: cpu.gives_up\n{axis}"))
    assert "infeasible" in Parsed(page.html[page.html.index("<svg") :].split("</svg>")[0]).texts


def test_a_sweep_that_has_not_finished_a_case(version_1):
    with h5py.File(version_1, "r+") as file:
        file.attrs["complete"] = 0
        del file["outputs"]
        for table in file["cases"], file["samples"]:
            for name, column in list(table.items()):
                del table[name]
                table.create_dataset(name, (0,), column.dtype)
    assert "Incomplete: 0 of 18 cases" in draw(version_1).html


def test_files_overlay(sweep, version_1):
    yaml = "plugin: echo\nvariants: cpu.first\nsweep: {count: [1, 2]}" + BRIEF
    page = draw(sweep(yaml, name="before"), sweep(yaml, name="after"), version_1)
    assert legend_of(page.charts[0]) == ["before.h5", "after.h5"]
    assert len(marked(page.charts[0].figure.axes[0])) == 4
    assert {"echo: Plots", "voronoi: Plots"} < set(sections(page))


def test_text_stays_text(sweep):
    text = "'" + MARKUP.replace("'", "''") + "'"
    yaml = f"""
plugin: echo
name: m
description: {text}
variants: cpu.first
sweep: {{count: [1, 2], label: [{text}, _b]}}
plot: {{x: count, y: median_s, series: label, title: {text}}}
save: grid"""
    path = sweep(yaml + BRIEF, name="<b>")
    with h5py.File(path, "r+") as file:
        file.attrs["name"] = file["machines/cpu"][0] = file["cases/message"][0] = MARKUP
    page = Parsed(draw(path).html)
    assert [tag for tag, _ in page.tags if tag in ("script", "img")] == ["script"]
    assert not any(name.startswith("on") for _, attrs in page.tags for name in attrs)
    assert {MARKUP, f"label={MARKUP}", "label=_b", "<b>.h5"} < set(page.texts)


@pytest.mark.parametrize(
    ("name", "flags", "section"),
    [
        ("boids_flock", ["--variant", "cpu"], "Saved arrays"),
        ("cnn_lab", ["--variant", "cpu.serial", "--variant", "cpu"], "Speed-up"),
        ("cuckoo_cpu", ["--variant", "cpu.bucketed", "--set", "keys=256"], "Samples"),
        ("xgrid_resolution", ["--variant", "cpu.indexed"], "Samples"),
    ],
)
def test_each_plugin(shipped, name, flags, section):
    page = draw(shipped(name, *flags))
    assert section in sections(page)
    assert marked(page.charts[0].figure.axes[0])


def test_figures(sweep, tmp_path):
    path = sweep("plugin: echo" + BRIEF)
    formats = ["--format=png", "--format=svg", "--format=pdf"]
    assert main([str(path), "--figures", str(tmp_path / "figures"), *formats]) == 0
    for suffix, start in ("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF"):
        figure = tmp_path / f"figures/echo-median_s-by-variant.{suffix}"
        assert figure.read_bytes().startswith(start)


def test_bad_usage_destroys_nothing(version_1, runner):
    before = version_1.read_bytes()
    assert "ends in .html" in runner("report", "-o", version_1, version_1, status=2).stderr
    assert "No such file" in runner("report", "absent.h5", status=2).stderr
    assert version_1.read_bytes() == before


def test_the_runner_says_what_to_install(version_1, runner, tmp_path):
    bare = tmp_path / "bare python"
    bare.write_text(f'#!/bin/sh\nexec "{sys.executable}" -I -S "$@"\n')
    bare.chmod(0o755)
    for python, cause in (bare, "lacks h5py, pandas"), (tmp_path / "absent", "does not run"):
        complaint = runner("report", version_1, status=1, ASSAY_PYTHON=str(python)).stderr
        assert cause in complaint
        assert "pip install h5py" in complaint


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, 2, 4, 8], True),
        ([5e3, 2e4, 1e5, 1e6], True),
        ([100, 1000], True),
        ([1, 2, 3, 4], False),
        ([1.01, 1.02, 1.05, 1.1, 1.5, 2], False),
        ([0, 1, 10, 100], False),
    ],
)
def test_which_sweeps_are_geometric(values, expected):
    assert is_geometric(np.array(values, float)) == expected


def test_the_page_names_no_host_and_no_home(version_1, monkeypatch):
    monkeypatch.setenv("HOME", "/gpfs/u7/bob")
    with h5py.File(version_1, "r+") as file:
        file.attrs["command"] = "runner /gpfs/u7/bob/s.yaml -o /home/alice/out.h5"
        file["cases/message"][0] = "cannot write /home/alice/map.png"
        for name, text in ("hostname", "secret-node"), ("plugin_path", "/scratch/alice/v.so"):
            file["machines"][name][0] = text
        file["machines/flags"][0] = "-I/home/alice/include -I/opt/home/include"
    html = draw(version_1).html
    assert not re.search("secret-node|alice|bob", html)
    for kept in "machine 1", "runner ~/s.yaml -o ~/out.h5", "-I~/include -I/opt/home/include":
        assert kept in html


def test_files_from_two_homes_are_both_shown(version_1):
    file = assay.load(version_1)
    copies = [replace(file, path=Path("/home", user, "run.h5")) for user in ("alice", "bob")]
    assert list(label_files(copies)) == ["run.h5 (1)", "run.h5 (2)"]


def test_the_page_of_a_private_file_is_private(version_1):
    version_1.chmod(0o400)
    assert main([str(version_1)]) == 0
    assert version_1.with_suffix(".html").stat().st_mode & 0o777 == 0o600


def test_a_page_can_be_written_from_another_folder(version_1, monkeypatch):
    monkeypatch.chdir(version_1.parent)
    results = assay.load(version_1.name)
    Path("pages").mkdir()
    monkeypatch.chdir("pages")
    write_report([results], "page.html")
    assert "<h1>" in Path("page.html").read_text()


def test_only_a_report_is_replaced_unasked(version_1, capsys):
    page = version_1.with_suffix(".html")
    page.write_text("<p>My notes</p>")
    with pytest.raises(SystemExit):
        main([str(version_1)])
    assert "v1.html is no report" in capsys.readouterr().err
    assert page.read_text() == "<p>My notes</p>"
    page.chmod(0o600)
    assert main([str(version_1), "-o", str(page)]) == 0
    assert main([str(version_1)]) == 0
    assert page.stat().st_mode & 0o777 == 0o600


def test_booleans_and_unset_values_read_as_typed(sweep):
    page = draw(sweep("plugin: filer\ncases: [{flag: true}, {spare: 0}, {spare: 4}]" + BRIEF))
    cells = re.findall(r"cpu.one</td><td[^>]*>(\w*)</td><td[^>]*>(\w*)</td>", page.html)
    assert cells == [("", "true"), ("0", "false"), ("4", "false")]
