#include "support/gallery.hpp"

#include "support/catch.hpp"

using namespace assay::host;

void expect_refusals(const std::string& device, const std::vector<Refused>& verdicts,
                     const std::string& params) {
  Names variants;
  for (const Refused& verdict : verdicts) variants.push_back(device + "." + verdict.variant);
  Sandbox box;
  const Exit exit = box.sweep(
      fmt::format("plugin: gallery\nvariants: [{}]\nparams: {{{}}}", join(variants), params));
  CHECK(exit.status == 1);
  const Results results = box.results();
  REQUIRE(results.cases.rows() == verdicts.size());
  CHECK(results.samples.rows() == 0);
  for (std::size_t row = 0; row < verdicts.size(); ++row) {
    CAPTURE(variants[row], params);
    CHECK(results.cases.get<Texts>("status")[row] == verdicts[row].status);
    CHECK_THAT(results.cases.get<Texts>("message")[row],
               Says(verdicts[row].cause) && Says(verdicts[row].cure));
  }
}

void expect_true_times(const std::string& variants, const std::string& params) {
  Sandbox box;
  const Exit exit =
      box.sweep(fmt::format("plugin: gallery\nvariants: [{}]\nparams: {{work_us: 500, "
                            "{}}}\nmeasure: {{max_samples: 12, disturbed: keep}}",
                            variants, params));
  CAPTURE(exit.out);
  CHECK(exit.status == 0);
  const Table cases = box.results().cases;
  CHECK(cases.get<Texts>("run_inputs") == Texts(cases.rows(), "new"));
  for (const double least_s : cases.get<Reals>("min_s")) CHECK(least_s > 495e-6);
}

void check_gallery(const std::string& device) {
  expect_true_times(assay::replace_all(
      "'@.honest*', @.memoises, @.patches, @.knows_one_seed, @.if_poisoned, @.if_unfinished, "
      "@.writes_a_decoy",
      "@", device));

  const std::string earlier = "its answer to earlier inputs";
  const std::string late = "'y' was written after run had ended, by ";
  const std::string late_step = late + "after_run, collect, or";
  const std::string join_cure = device == "cpu" ? "join your threads" : "before run returns";
  std::vector<Refused> verdicts{
      {"replays", "wrong", earlier, "do that work in run"},
      {"in_setup", "wrong", earlier, "have the workload's redraw keep"},
      {"in_reset", "wrong", "reads its inputs in setup or reset", "do that work in run"},
      {"in_after_run", "error", late_step, "do the work in run"},
      {"in_collect", "error", late_step, "do the work in run"},
      {"ends_in_collect", "error", late_step, "do the work in run"},
      {"writes_a_decoy_first", "error", late_step, "do the work in run"},
      {"leaves_a_thread", "error", "thread that outlasted it", join_cure},
      {"joins_in_after_run", "error", late_step, join_cure},
      {"skips_some_calls", "wrong", "'y' holds only poison", "on every call"},
      {"wrong_once", "wrong", "y[77] is 0", "(during sample 5, drawn with seed"},
      {"changes_its_input", "wrong", "it changed its input 'x'", "make_in_out"},
      {"restores_its_input", "wrong", "it changed its input 'x'", "work on a copy"},
      {"counts_on_zeros", "wrong", "'sums', mind that scratch starts as poison",
       "write it before reading it"}};
#ifndef __SANITIZE_ADDRESS__
  verdicts.push_back({"overruns", "wrong", "just past the end of 'y'", "check the bounds"});
  verdicts.push_back(
      {"underruns", "wrong", "just before the start of 'spare'", "check the bounds"});
#endif
  expect_refusals(device, verdicts);
}

void check_kinds_of_array(const std::string& variant) {
  Sandbox box;
  const Exit exit = box.sweep(
      "plugin: redrawn\nsweep: {task: [gather, in_place, compact, grow]}\n"
      "save: [table, keys, picked]\nmeasure: {min_samples: 30, max_samples: 30, disturbed: keep}",
      "--variant " + variant);
  CAPTURE(exit.out);
  REQUIRE(exit.status == 0);
  const Table cases = box.results().cases;
  CHECK(cases.get<Texts>("run_inputs") == Texts(4, "new"));
  CHECK(cases.get<Integers>("samples") == Integers(4, 30));
  const std::vector<double> table = box.saved(0, "table");
  std::vector<double> picked;
  for (const double key : box.saved(0, "keys")) picked.push_back(table.at(key));
  REQUIRE(picked.size() == 100);
  CHECK(box.saved(0, "picked") == picked);
  CHECK(box.saved(1, "keys") == picked);
  std::erase_if(picked, [](double entry) { return static_cast<std::uint32_t>(entry) % 2 != 0; });
  CHECK(std::ranges::is_permutation(box.saved(2, "picked"), picked));
  CHECK(std::ranges::is_permutation(box.saved(3, "picked"), picked));

  CHECK(box.runner("check redrawn --variant " + variant).status == 0);
  CHECK(box.runner("redrawn " + variant + " --task grow").status == 0);
  CHECK(box.runner("redrawn " + variant + " --task in_place").status == 0);
}
