#include "support/gallery.hpp"
#include "support/gpu.hpp"

using namespace assay::host;

TEST_CASE("the gallery on the GPU", "[proof][gpu]") {
  if (no_gpu()) return;
  check_gallery("cuda");
  const std::string early = "on the host or another stream while its own waits at the gate";
  expect_refusals("cuda",
                  {{"behind_the_gate", "wrong", early, "do that work in run"},
                   {"behind_the_gate_from_seed", "wrong", early, "do that work in run"},
                   {"stream_skips_the_gate", "wrong", early, "do that work in run"}},
                  "work_us: 0");
  expect_true_times("cuda.behind_the_gate_on_host", "on_host: true");
}

TEST_CASE("work on another stream is seen, however brief", "[proof][gpu]") {
  if (no_gpu()) return;
  expect_refusals("cuda",
                  {{"leaves_a_stream", "error", "outlasted it", "launch on Case::stream()"},
                   {"gated_leaves_a_stream", "error", "outlasted it", "launch on Case::stream()"}},
                  GENERATE("work_us: 0", "work_us: 5", "work_us: 200", "n: 2^22"));
}

TEST_CASE("each kind of array works on the GPU", "[proof][gpu]") {
  if (no_gpu()) return;
  check_kinds_of_array(GENERATE("cuda.kernel", "cuda.gated"));
}

TEST_CASE("a cold cache holds nothing that a variant has pinned", "[proof][gpu]") {
  if (no_gpu()) return;
  if (assay::device_attribute(cudaDevAttrMaxPersistingL2CacheSize) == 0) return;
  Sandbox box;
  const auto medians_with = [&](const std::string& cache) {
    box.sweep(
        "plugin: redrawn\nvariants: [cuda.in_turn, cuda.pins]\nparams: {entries: 2^20, n: 2000}\n"
        "measure: {max_samples: 10, cache: " +
        cache + "}");
    return box.results().cases.get<Reals>("median_s");
  };
  const Reals cold_s = medians_with("cold");
  const double warm_s = medians_with("warm").at(0);
  CHECK(cold_s.at(0) > warm_s);
  CHECK(cold_s.at(1) > (cold_s[0] + warm_s) / 2);
}
