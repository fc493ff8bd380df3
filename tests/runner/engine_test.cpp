// The engine as a library, in a program that is not the runner.
#include "engine/sweep/sweep.hpp"
#include "engine/workers/client.hpp"
#include "support/catch.hpp"
#include "support/demo_plugin.hpp"
#include "support/sandbox.hpp"

#include <atomic>
#include <future>

using namespace assay::host;

namespace {

struct Embedded : Observer {
  Sandbox box;
  std::stop_source stop;
  Context context{this, stop.get_token(), bin_folder() / "runner"};
  RunOptions options;
  Integers ran;  // The first parameter of each case.
  std::size_t stops_after = SIZE_MAX;
  std::atomic<bool> is_in_run = false;
  std::atomic<bool> has_ended_one = false;

  explicit Embedded(const std::string& yaml) {
    options.file = box.write("study.yaml", yaml + "\nmeasure: {max_samples: 2, disturbed: keep}");
    options.plugin_dirs = {bin_folder() / "fixtures"};
    options.destination.path = box.path("out.h5");
    options.destination.resume = true;
  }

  void case_runs(const Case& /*current*/, const Position& at) override {
    if (at.stage == Stage::sampling) is_in_run = true;
  }
  void case_ended(const Case& current, const Outcome& /*outcome*/) override {
    ran.push_back(std::get<std::int64_t>(current.parameters[0]));
    has_ended_one = true;
    if (ran.size() == stops_after) stop.request_stop();
  }

  SweepResult run_listed() const {
    Plan plan = make_plan(context, options);
    PlannedCases source(plan.cases);
    return run_sweep(context, plan, source);
  }
};

}  // namespace

TEST_CASE("a case that is listed twice is run twice, also when resumed", "[resume]") {
  Embedded embedded("plugin: echo\nvariants: cpu\nsweep: {count: [7, 8, 7]}");
  embedded.stops_after = 1;
  CHECK(embedded.run_listed().was_stopped);
  embedded.context.stop = {};
  const Texts keys = embedded.run_listed().results.cases.get<Texts>("run_key");
  CHECK(embedded.ran == Integers{7, 8, 7});
  CHECK(keys.at(0) == keys.at(2));
  CHECK(keys[0] == text_checksum("count = 7\nseed = 1\nvariant = cpu.second\n"));
}

TEST_CASE("stopping one sweep leaves another alone", "[resume]") {
  Embedded hanging("plugin: faulty\nvariants: [cpu.good, cpu.hangs]");
  Embedded other(
      "plugin: echo\nvariants: cpu\nparams: {sleep_ms: 20}\nsweep: {count: [1, 2, 3, 4]}");
  auto stopped = std::async(std::launch::async, [&] { return hanging.run_listed(); });
  const bool has_begun = eventually([&] { return hanging.has_ended_one.load(); });
  auto finished = std::async(std::launch::async, [&] { return other.run_listed(); });
  const bool are_both_running = has_begun && eventually([&] { return other.is_in_run.load(); });
  hanging.stop.request_stop();
  CHECK(are_both_running);
  CHECK(stopped.get().was_stopped);
  CHECK_FALSE(finished.get().was_stopped);
  CHECK(hanging.box.results().cases.get<Texts>("status") == Texts{"ok"});
  CHECK(other.box.results().cases.get<Texts>("status") == Texts(4, "ok"));
}

TEST_CASE("a worker outlives the thread that started it", "[resume]") {
  Embedded embedded("plugin: empty");
  const Plan plan = make_plan(embedded.context, embedded.options);
  const RunCase request{plan.experiment.plugin.paths(), plan.cases[0], plan.experiment.measure, {}};
  WorkerClient worker(embedded.context);
  CHECK(std::async(std::launch::async, [&] { return worker.run(request); }).get().status ==
        Status::ok);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  CHECK(worker.run(request).status == Status::ok);
  CHECK_FALSE(worker.loaded_anew());
}

TEST_CASE("a key is the same from any folder", "[resume]") {
  Sandbox box;
  PluginInfo plugin = demo_plugin();
  plugin.parameters[4].default_value = "a.txt";
  InputFiles inputs(box.path());
  Case usual{0, 0, "cpu.a", 1, {}};
  for (const ParameterInfo& parameter : plugin.parameters)
    usual.parameters.push_back(parameter.default_value);
  Case other = usual;
  other.parameters[4] = box.path("a.txt").string();
  CHECK(key_of(plugin, other, inputs) == key_of(plugin, usual, inputs));
  other.seed = 2;
  CHECK(key_of(plugin, other, inputs) != key_of(plugin, usual, inputs));
}
