// The shipped studies.
#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <set>

using namespace assay::host;

namespace {

Exit run_study(Sandbox& box, const fs::path& file, const std::string& flags) {
  return box.shell(
      fmt::format("runner {} {}", shell_quoted(bin_folder() / "../experiments" / file), flags));
}

// These two are left out of a build that lacks their libraries.
bool has_its_plugin(const fs::path& study) {
  return std::ranges::none_of(Names{"voronoi", "xgrid"}, [&](const std::string& plugin) {
    return study.filename().string().starts_with(plugin) &&
           !fs::exists(bin_folder() / "plugins" / (plugin + ".so"));
  });
}

}  // namespace

TEST_CASE("every shipped experiment is valid in full and runs with --quick", "[experiments]") {
  int studies = 0;
  for (const fs::path& file : fs::directory_iterator(bin_folder() / "../experiments")) {
    CAPTURE(file);
    if (!has_its_plugin(file)) continue;
    Sandbox box;
    const Exit planned = run_study(box, file, "--dry-run");
    if (planned.status == 2 && planned.err.find("needs nvcc") != std::string::npos) continue;
    CHECK(planned.status == 0);
    const Exit exit =
        run_study(box, file, "--quick --set measure.max_samples=1 --set measure.disturbed=keep");
    CAPTURE(exit.out);
    const bool lacks_gpu = planned.out.find("cpu.") == std::string::npos &&
                           exit.out.find("skipped: no GPU") != std::string::npos;
    CHECK(exit.status == (lacks_gpu ? 1 : 0));
    ++studies;
  }
  CHECK(studies >= 8);
}

TEST_CASE("in task 3 exactly the impossible rows are infeasible", "[experiments]") {
  Sandbox box;
  REQUIRE(run_study(box, "task3.yaml",
                    "--quick --set measure.max_samples=2 --set measure.disturbed=keep -o out.h5")
              .status == 0);
  const Table cases = box.results().cases;
  const auto& ratios = cases.get<Reals>("ratio");
  CHECK(std::set(ratios.begin(), ratios.end()).size() == 13);
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    const std::string& status = cases.get<Texts>("status")[row];
    const std::string& variant = cases.get<Texts>("variant")[row];
    if (status == "skipped" && variant.starts_with("cuda")) continue;
    const bool three = cases.get<Integers>("hashes")[row] == 3;
    const bool impossible = !variant.ends_with("bucketed") && ratios[row] <= (three ? 1.05 : 1.02);
    CAPTURE(row);
    CHECK(status == (impossible ? "infeasible" : "ok"));
    if (impossible) CHECK_THAT(cases.get<Texts>("message")[row], Says(three ? "0.9179" : "0.9768"));
  }
}
