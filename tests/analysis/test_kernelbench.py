"""The plugin kernelbench, on the CPU."""

from importlib.util import find_spec

import pytest
from conftest import assert_outcomes
from library_checks import PROBLEM, solution_text, write_kernelbench

import assay

if find_spec("torch") is None:
    pytest.skip("no PyTorch", allow_module_level=True)

DIFFER = "wrong: from the reference"
QUICK = {"measure": {"max_samples": 6, "disturbed": "keep"}, "variants": "*.solution"}


@pytest.fixture(autouse=True)
def without_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


def test_it_times_a_solution_beside_pytorch(write, runner):
    fused = "torch.addmm(self.linear.bias, x, self.linear.weight.T).relu_() / 2"
    flags = "--set", "measure.max_samples=6", "--set", "measure.disturbed=keep"
    runner("kernelbench", *write_kernelbench(write, solution=fused), *flags)
    cases = assay.load("results/kernelbench.h5").cases
    assert list(cases.variant) == ["cpu.eager", "cpu.compile", "cpu.solution"]
    assert set(cases.status) == {"ok"} and set(cases.run_inputs) == {"new"}
    assert cases.speedup[0] == 1 and cases.speedup.notna().all()


@pytest.mark.parametrize(
    ("answer", "solved", "outcome"),
    [
        ("self.linear(x)", "self.linear(x.half().float())", DIFFER),
        ("x, (x.sum(1), None)", "x, (0 * x.sum(1), None)", DIFFER),
        ("x", "torch.from_numpy(__import__('numpy').ones(2**50))", "error: Unable to allocate"),
        ("(-x.abs()).relu()", "0 * x", "skipped: too weak to judge: zeros would pass"),
        ("x.softmax(1).sum(1)", "torch.ones(64)", "skipped: too weak to judge: one answer"),
        ("torch.dropout(x, 0.5, True)", "x", "skipped: Model draws random numbers"),
        ("x[x > 0]", "x", "skipped: the answer's shape changes"),
        ("x + self.linear.bias.mul_(-9)", "x", "skipped: Model keeps state"),
    ],
)
def test_it_refuses(write, judge, answer, solved, outcome):
    cases = judge("kernelbench", *write_kernelbench(write, answer, solved), variants="*.solution")
    assert_outcomes(cases, solution=outcome)


def test_an_awkward_model_passes_as_its_own_solution(write):
    text = """
        import numpy, torch
        class Model(torch.nn.Module):
            def __init__(self):
                super().__init__()
                self.register_buffer("w", torch.tensor(numpy.random.rand(64, 64)).float())
            def forward(self, x, pair):
                assert pair[1].stride() == (1, 64)
                with torch.autocast("cpu", torch.bfloat16):
                    rough = pair[0] @ self.w
                return {"rough": rough.to(x.dtype), "best": x.relu_().max(1), "sum": pair[1].sum(1)}
        ModelNew = Model
        def get_inputs():
            return [torch.randn(64, 64), (torch.randn(64, 64), torch.randn(64, 64).T)]
        def get_init_inputs():
            return []
    """
    case = assay.run("kernelbench", write("both.py", text), "both.py", **QUICK).cases.iloc[0]
    assert (case.status, case.message, case.run_inputs) == ("ok", "", "new")


def test_a_solution_reaches_neither_the_reference_nor_the_next_one(write):
    write("problem.py", PROBLEM.format(answer="torch.tanh(x)"))
    write("patches.py", solution_text("torch.tanh(x)"), "torch.tanh = torch.sigmoid\n")
    for folder, answer in ("a", "x.tanh()"), ("b", "x"):
        write(f"{folder}/kernels.py", f"def op(x): return {answer}\n")
        write(f"{folder}/new.py", solution_text("op(x)"), "from kernels import op\n")
    options = {"solution": ["patches.py", "a/new.py", "b/new.py"], "output": "out.h5", **QUICK}
    cases = assay.run("kernelbench", "problem.py", **options).cases
    assert list(cases.status) == ["wrong", "ok", "wrong"]
    write("a/kernels.py", "def op(x): return x\n")
    with pytest.raises(assay.RunError, match="kernels.py has changed"):
        assay.run("kernelbench", "problem.py", "--resume", **options)
