#include "common/checksum.hpp"
#include "common/reserved.hpp"
#include "engine/record/tabulate.hpp"
#include "store/builder.hpp"
#include "store/hdf5.hpp"
#include "store/result_file.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "views/summary.hpp"
#include "worker/case/measure.hpp"

#include <cmath>
#include <set>

using namespace assay::host;

namespace {

struct Finished {
  Sandbox box;
  Experiment experiment;
  PluginInfo& plugin = experiment.plugin;
  std::vector<Record> records;

  Finished() {
    plugin.name = "demo";
    plugin.measured = measured_values();
    plugin.libraries = {{box.write("demo.so", "123456789"), "", ""}};
    plugin.parameters.emplace_back().name = "n";
    plugin.variants = {{"cpu.slow", "", {}}, {"cuda.fast", "", {"n"}}};
    add(0, "cuda.fast", {1, 2, 3}).measurement.phases = {{"sort", {0.5, 0.6, 0.7}}};
    add(0, "cpu.slow", {8}).measurement.values.set("items_per_s", 16.0);
    add(1, "cuda.fast", {4});
    Outcome& failed = add(1, "cpu.slow", {});
    failed.status = Status::wrong;
    failed.message = "naïve\n\x1B[31m \xFF";
  }

  Outcome& add(std::int64_t group, const char* variant, const Reals& times_s) {
    Record& record = records.emplace_back();
    record.requested = {std::ssize(records) - 1, group, variant, 1, {group + 10}};
    record.outcome.parameters = {group + 10};
    record.outcome.measurement.times_s = times_s;
    record.outcome.measurement.values = plugin.measured;
    return record.outcome;
  }

  Results round_trip() const {
    ResultBuilder builder;
    builder.attributes = {{"name", "démo"}, {"baseline", "cpu.slow"}};
    builder.add_machines(
        describe_machine(plugin.libraries, {file_checksum(plugin.paths()[0])}, {""}, {}));
    builder.add(tabulate_nothing(experiment, false));
    for (Record record : records) builder.add(tabulate(experiment, {0}, record));
    builder.write(box.path("out.h5"));
    return box.results();
  }
};

}  // namespace

TEST_CASE_METHOD(Finished, "records come back from the file as tables", "[core]") {
  const Results results = round_trip();
  const Table& cases = results.cases;
  CHECK(results.attributes.text("name") == "démo");
  CHECK(cases.get<Integers>("n") == Integers{10, 10, 11, 11});
  CHECK(cases.get<Texts>("device") == Texts{"cuda", "cpu", "cuda", "cpu"});
  CHECK(cases.get<Texts>("ignored") == Texts{"n", "", "n", ""});
  CHECK(cases.get<Texts>("message")[3] == "naïve\n\x1B[31m ");
  CHECK(cases.get<Reals>("items_per_s")[1] == 2);
  CHECK(find_named(cases.columns, "median_s")->units == "s");
  CHECK(find_named(cases.columns, "n")->role == "parameter");
  CHECK(results.samples.get<Integers>("case") == Integers{0, 0, 0, 1, 2});
  CHECK(results.samples.get<Reals>("time_s") == Reals{1, 2, 3, 8, 4});
  CHECK(results.samples.get<Reals>("sort")[2] == 0.7);
  CHECK(std::isnan(results.samples.get<Reals>("sort")[4]));
  // The published check value of CRC-64/XZ.
  CHECK(results.machines.get<Texts>("plugin_checksum")[0] == "crc64:995dc9bbdf1939fa");
}

TEST_CASE_METHOD(Finished, "a speed-up needs an ok baseline with the same parameters", "[core]") {
  const Reals speedups = round_trip().cases.get<Reals>("speedup");
  CHECK(speedups[0] == 4);
  CHECK(speedups[1] == 1);
  CHECK(std::isnan(speedups[2]));
  CHECK(std::isnan(speedups[3]));
}

TEST_CASE_METHOD(Finished, "the host's columns are reserved, and a plot may name each", "[core]") {
  std::set<std::string> written;
  for (const Column& column : tabulate_nothing(experiment, true).cases.columns) {
    if (column.role != "host") continue;
    CHECK(written.insert(column.name).second);
    CHECK((column.name.starts_with(reserved_prefix) || contains(case_column_names, column.name)));
  }
  std::set<std::string> known(case_column_names.begin(), case_column_names.end());
  for (const std::string_view name : run_column_names) known.emplace(name);
  for (const NamedValue& value : plugin.measured.all) known.insert(value.name);
  CHECK(written == known);
}

TEST_CASE_METHOD(Finished, "the summary shows what varies, and no control characters", "[core]") {
  const std::string text = format_summary(round_trip());
  CHECK_THAT(text, Says("case   n  variant    median  throughput  speed-up  status\n"
                        "   0  10  cuda.fast  2.00 s                 4.00×  ok\n"));
  CHECK_THAT(text, Says("case 3: wrong: naïve  [31m") && Says("3 ok, 1 wrong\n") && Says("seed=1"));
  records.clear();
  CHECK_THAT(format_summary(round_trip()), Says("no cases"));
}

TEST_CASE_METHOD(Finished, "the table has the nearer roof, or what is known of it", "[core]") {
  NamedValues& values = records[0].outcome.measurement.values;
  values.set("bytes_per_s", 4e9);
  values.set("run_operations_per_s", 6e12);
  values.set<std::string>("run_precision", "float64");
  Results results = round_trip();
  const auto with = [&](const char* limit, double value) {
    results.machines.get<Reals>(limit)[0] = value;
    fill_relative_columns(results);
    return format_summary(results);
  };
  CHECK_THAT(with("gpu_float64_operations_per_s", 5e12), Says("3.00 TFLOP/s     ≥ 60%  float64"));
  CHECK_THAT(with("gpu_bytes_per_s", 5e9), Says("  60%  float64"));
  CHECK_THAT(with("gpu_tensor_float64_operations_per_s", 10e12), Says("  40%  memory"));
}

TEST_CASE_METHOD(Finished, "a disturbed GPU and a timer that is off are warned of", "[core]") {
  records[0].outcome.measurement.values.set<std::string>("run_throttled_by",
                                                         "power cap,temperature");
  records[2].outcome.measurement.values.set("run_other_processes", 1.0);
  Results results = round_trip();
  CHECK_THAT(format_summary(results),
             Says("case 0: warning: the GPU was throttled: power cap, temperature\n"
                  "case 2: warning: another process") &&
                 !Says("timer"));
  GpuInfo gpu;
  gpu.timer_readings = {{5e-6, 6.9e-6}, {10e-3, 10.09e-3}};
  results.machines = describe_machine(plugin.libraries, {""}, {""}, gpu);
  CHECK_THAT(format_summary(results), !Says("timer"));
  gpu.timer_readings.push_back({1e-3, 0.97e-3});
  results.machines = describe_machine(plugin.libraries, {""}, {""}, gpu);
  CHECK_THAT(format_summary(results), Says("timer was off by 3.00 times"));
}

TEST_CASE_METHOD(Finished, "a file that is not ours to read says why", "[core]") {
  round_trip();
  box.write("short.h5", box.read("out.h5").substr(0, 3000));
  CHECK_THROWS_WITH(box.results("short.h5"), Says("short.h5: truncated file"));
  CHECK_THROWS_WITH(box.results("demo.so"), Says("not an HDF5 file"));
  CHECK_THROWS_WITH(box.results("absent.h5"), Says("No such file"));

  using hdf5::Handle;
  Handle(H5Fcreate(box.path("other.h5").c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT)).close();
  CHECK_THROWS_WITH(box.results("other.h5"), Says("not one of Assay's"));
  {
    const Handle file(H5Fopen(box.path("out.h5").c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
    const int newer = 2;
    hdf5::check(
        H5Awrite(Handle(H5Aopen(file, "format_version", H5P_DEFAULT)), H5T_NATIVE_INT, &newer));
  }
  CHECK_THROWS_WITH(box.results(), Says("format version 2"));
}
