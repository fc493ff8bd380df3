// What NVIDIA's own tools can say of other cards, without one.
#include "common/system.hpp"
#include "explain/cuda/metrics.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "worker/conditions/peak_kernels.hpp"

using namespace assay::host;

TEST_CASE("each generation of chips has a metric for every column", "[explain]") {
  const std::string name = GENERATE("TU102", "GA100", "AD102", "GH100", "GB100", "GB202");
  CAPTURE(name);
  ChipMetrics chip(name);
  Names metrics;
  Counts counts;
  for (const std::string& metric : usual_gpu_metrics()) {
    if (!chip.objection_to(metric).empty()) continue;
    metrics.push_back(metric);
    counts[metric] = 1;
  }
  NamedValues values{gpu_counter_values()};
  note_counts(counts, 1, not_a_number, values);
  for (const NamedValue& one : values.all) CHECK(!contains(Names{"", "nan"}, to_text(one.value)));
  CHECK(!chip.configure(metrics).empty());
  CHECK(chip.units_of("dram__bytes.sum") == "B");
  CHECK_THAT(chip.objection_to("dram__bites.sum"), Says("no metric dram__bites"));
  CHECK_THAT(chip.objection_to("dram__bytes.all"), Says("such as .sum"));
}

TEST_CASE_METHOD(Sandbox, "the kernels that measure peaks assemble for each generation",
                 "[explain]") {
  const auto [capability, peaks] =
      GENERATE(table<int, std::size_t>({{75, 5}, {80, 8}, {89, 9}, {90, 9}, {100, 4}, {120, 9}}));
  const PeakKernels made = peak_kernels(capability);
  CHECK(made.kernels.size() == peaks);
  write("peaks.ptx", made.ptx);
  const Exit assembled = shell(fmt::format(
      "{} --warning-as-error --warn-on-spills -arch=sm_{}{} peaks.ptx",
      shell_quoted(cuda_toolkit_folder() / "bin/ptxas"), capability, capability == 90 ? "a" : ""));
  CHECK(assembled.err.empty());
  CHECK(assembled.status == 0);
}
