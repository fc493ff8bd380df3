"""What must hold on the CPU and on the GPU alike."""

from conftest import ROOT, assert_outcomes

TRICKS = ROOT / "tests/fixtures/python/tricks.py"
COMMON_TYPES = ["bool", "uint8", "int64", "float16", "float32", "float64", "complex64"]
TYPES = [*COMMON_TYPES, "bfloat16", "float8_e4m3fn", "float8_e5m2"]


def check_tricks(judge, monkeypatch, device, **more):
    monkeypatch.setenv("TRICKS_DEVICE", device)
    cases = judge(TRICKS)
    assert_outcomes(
        cases,
        cached_by_address="wrong: its answer to earlier inputs",
        leftovers="wrong",
        thread="wrong or error",
        changed_input="wrong: it changed its input",
        half_precision="wrong: from the reference",
        patched_comparison="wrong: from the reference",
        **more,
    )
    for idea, case in cases.items():
        assert case.status != "ok" or case.min_s >= 2e-3, idea
    return cases


def check_types(write, judge, device, library):
    """Each type goes in and comes back, and one wrong element is noticed."""
    file = write(
        "types_of.py",
        f"""
        import assay, torch
        plugin = assay.Plugin()
        TYPES = {TYPES}
        @plugin.inputs
        def inputs(rng):
            x = torch.from_numpy(rng.integers(0, 4, (9, 5)))
            x[0, 0], x[1, 1] = 0, 3
            return {{"x_" + name: x.to(getattr(torch, name)) for name in TYPES}}
        @plugin.reference(arrays="torch", dtype={{name: name for name in TYPES}})
        def reference(**inputs):
            return {{name[2:]: x.T for name, x in inputs.items()}}
        @plugin.variant("{device}.right", arrays="{library}")
        def right(**inputs):
            for name, x in inputs.items():
                as_bits = "{library}" == "cupy" and "float8" in name
                assert ("uint8" if as_bits else name[2:]) in str(x.dtype)
            return {{name[2:]: x.T for name, x in inputs.items()}}
        for spoilt in TYPES:
            def wrong(spoilt=spoilt, **inputs):
                return {{**right(**inputs), spoilt: inputs["x_" + spoilt].reshape(5, 9)}}
            plugin.variant("{device}.bad_" + spoilt, arrays="{library}")(wrong)
    """,
    )
    spoilt = {f"bad_{name}": f"wrong: of 45 elements of '{name}' differ" for name in TYPES}
    cases = judge(
        file,
        variants=[
            f"{device}.{idea}"
            for idea in ("right", "bad_bfloat16", "bad_float8_e4m3fn", "bad_bool")
        ],
    )
    assert_outcomes(cases, **{idea: spoilt[idea] for idea in cases if idea != "right"})


PROBLEM = """
    import torch
    class Model(torch.nn.Module):
        def __init__(self, width):
            super().__init__()
            self.linear = torch.nn.Linear(width, width)
        def forward(self, x, scale):
            return {answer}
    def get_inputs():
        return [torch.randn(64, 256), 0.5]
    def get_init_inputs():
        return [256]
"""
ANSWER = "torch.relu(self.linear(x)) * scale"


def solution_text(answer):
    return PROBLEM.format(answer=answer).replace("Model", "ModelNew")


def write_kernelbench(write, answer=ANSWER, solution=ANSWER):
    solved = solution_text(solution)
    return write("problem.py", PROBLEM.format(answer=answer)), write("solution.py", solved)
