"""The default tolerance: honest rounding passes, and less precision does not."""

import pytest
from conftest import assert_outcomes

HEAD = """
    import assay, numpy as np
    plugin = assay.Plugin()
    def variants(**functions):
        for name, function in functions.items():
            plugin.variant("cpu." + name)(function)
    def tf32(x):
        return ((x.view(np.uint32) + 0x1000) & 0xFFFFE000).view(np.float32)
    def half(x):
        return x.astype(np.float16).astype(np.float32)
"""
DIFFER = "wrong: from the reference"


@pytest.mark.parametrize("scale", [1e-12, 1, 1e9])
@pytest.mark.parametrize("draw", ["standard_normal", "random"])
def test_a_product_of_matrices(write, judge, draw, scale):
    file = write(
        "p.py",
        HEAD,
        f"""
        @plugin.inputs
        def inputs(rng):
            a, b = (rng.{draw}(shape, np.float32) for shape in [(32, 1024), (1024, 32)])
            return {{"a": a * np.float32({scale}), "b": b}}
        plugin.reference(lambda a, b: a.astype(float) @ b)
        variants(
            blas=lambda a, b: a @ b,
            backwards=lambda a, b: sum(np.outer(a[:, k], b[k]) for k in range(1023, -1, -1)),
            tf32=lambda a, b: tf32(a) @ tf32(b),
            half=lambda a, b: tf32(a @ b),
            zeros=lambda a, b: 0 * a @ b,
            term_short=lambda a, b: a[:, 1:] @ b[1:],
        )
    """,
    )
    assert_outcomes(judge(file), tf32=DIFFER, half=DIFFER, zeros=DIFFER, term_short=DIFFER)


@pytest.mark.parametrize("draw", ["standard_normal", "random"])
def test_one_long_sum_that_may_cancel(write, judge, draw):
    file = write(
        "p.py",
        HEAD,
        f"""
        plugin.inputs(lambda rng: {{"x": rng.{draw}(2**17, np.float32)}})
        plugin.reference(lambda x: x.sum(dtype=float))
        variants(
            pairwise=lambda x: x.sum(),
            in_order=lambda x: x.cumsum()[-1],
            half=lambda x: tf32(x.sum(keepdims=True))[0],
            zeros=lambda x: 0,
        )
    """,
    )
    assert_outcomes(
        judge(file, samples=150, measure={"min_samples": 150}), half=DIFFER, zeros=DIFFER
    )


def test_a_running_sum(write, judge):
    file = write(
        "p.py",
        HEAD,
        """
        plugin.inputs(lambda rng: {"x": rng.random(2**20, np.float32)})
        plugin.reference(lambda x: x.cumsum(dtype=float))
        variants(in_order=lambda x: x.cumsum(), half=lambda x: tf32(x.cumsum()))
    """,
    )
    assert_outcomes(judge(file), half=DIFFER)


def test_small_numbers_are_judged_beside_a_masks_large_ones(write, judge):
    file = write(
        "p.py",
        HEAD,
        """
        def masked(x):
            return np.where(np.tri(64, k=-1, dtype=bool), x, np.float32(-1e30))
        plugin.inputs(lambda rng: {"x": rng.standard_normal((64, 64), np.float32)})
        plugin.reference(masked)
        variants(right=masked, half=lambda x: masked(half(x)), zeros=lambda x: masked(0 * x))
    """,
    )
    assert_outcomes(judge(file), half=DIFFER, zeros=DIFFER)


@pytest.mark.parametrize(
    ("dtype", "less"), [("float64", "float32"), ("float32", "float16"), ("float16", "int8")]
)
def test_it_follows_the_workloads_precision(write, judge, dtype, less):
    file = write(
        "p.py",
        HEAD,
        f"""
        def softmax(x):
            return np.exp(x) / np.exp(x).sum(1, keepdims=True)
        plugin.inputs(lambda rng: {{"x": rng.standard_normal((8, 200)).astype("{dtype}")}})
        plugin.reference(lambda x: softmax(x.astype(float)))
        variants(own=softmax, less=lambda x: softmax(x).astype("{less}"))
    """,
    )
    assert_outcomes(judge(file), less=DIFFER)


def test_a_given_tolerance_replaces_it(write, judge):
    file = write(
        "p.py",
        HEAD,
        """
        plugin.inputs(lambda rng: {"x": rng.random(100, np.float32)})
        plugin.reference(rtol=1e-2)(lambda x: x)
        variants(near=lambda x: x * 1.009, far=lambda x: x * 1.011)
    """,
    )
    assert_outcomes(judge(file), far=DIFFER)


@pytest.mark.parametrize(
    ("answer", "remark"), [("0 * x", "zeros would pass"), ("1 + 1e-7 * x", "one answer would pass")]
)
def test_a_weak_problem_is_pointed_out(write, judge, answer, remark):
    file = write(
        "p.py",
        HEAD,
        f"""
        plugin.inputs(lambda rng: {{"x": rng.random(100, np.float32)}})
        plugin.reference(lambda x: {answer})
        variants(right=lambda x: {answer})
    """,
    )
    assert_outcomes(judge(file), right=f"ok: too weak to judge: {remark}")


def test_converting_an_answer_cannot_make_it_right(write, judge):
    file = write(
        "p.py",
        HEAD,
        """
        plugin.inputs(lambda rng: {"x": rng.integers(0, 1000, 100, np.int32)})
        plugin.reference(lambda x: x // 2)
        variants(
            wider=lambda x: x // 2.0,
            fraction=lambda x: x / 2,
            wrapped=lambda x: x.astype(np.int64) // 2 + 2**40,
        )
    """,
    )
    assert_outcomes(judge(file), fraction="wrong: no int32", wrapped="wrong: no int32")


@pytest.mark.parametrize(("scale", "outcome"), [(3, "ok"), (1e6, "error: float16 cannot hold")])
def test_the_arrays_set_the_answers_type_and_it_must_fit(write, judge, scale, outcome):
    file = write(
        "p.py",
        HEAD,
        f"""
        @plugin.inputs
        def inputs(rng):
            return {{"x": rng.random(100).astype("f2"), "scale": np.array({scale}, "f4")}}
        plugin.reference(lambda x, scale: x.astype(float) * scale)
        variants(half=lambda x, scale: x * scale.astype("f2"))
    """,
    )
    assert_outcomes(judge(file), half=outcome)


def test_a_reference_may_allow_more_for_some_elements(write, judge):
    file = write(
        "p.py",
        HEAD,
        """
        plugin.inputs(lambda rng: {"x": rng.random(3, np.float32)})
        plugin.reference(lambda x, case: case.add_tolerance("out", [0, 1, 0]) or x)
        variants(there=lambda x: x + [0, 0.9, 0], elsewhere=lambda x: x + [0.1, 0, 0])
    """,
    )
    assert_outcomes(judge(file), elsewhere=DIFFER)


def test_one_answer_that_happens_to_pass_throughout_can_be_refused(write, judge):
    file = write(
        "p.py",
        HEAD,
        """
        plugin.inputs(lambda case, rng: {"x": (-1) ** case.draw + rng.random(1) / 9})
        plugin.reference(atol=1.5, refuse_weak=True)(lambda x: x + 9)
        variants(right=lambda x: x + 9, constant=lambda x: [9])
    """,
    )
    assert_outcomes(judge(file), constant="error: too weak to judge")
