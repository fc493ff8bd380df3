// From what CUPTI and perf would give, to values and sentences.
#include "explain/sentence.hpp"

#include "explain/gpu_counts.hpp"
#include "explain/trace.hpp"
#include "support/catch.hpp"
#include "worker/case/measure.hpp"

using namespace assay::host;

namespace {

struct Explained {
  Timed timed{1e-3, measured_values(), 3e12, 60e12};
  Findings findings;
  std::vector<Traced> trace;
  std::uint64_t now_ns = 1;

  Explained() { findings.values = probe_values(); }

  // In microseconds.
  void launch(const std::string& name, double gap, double time, const char* kind = "kernel") {
    Traced& one = trace.emplace_back();
    one.activity.kind = kind;
    one.activity.signature = name;
    one.activity.bytes = 1'000'000;
    one.activity.shape.occupancy = time < 500 ? 1 : 0.5;
    one.call = trace.size();
    one.start_ns = now_ns + std::llround(1e3 * gap);
    one.end_ns = now_ns = one.start_ns + std::llround(1e3 * time);
  }
  void mark() { launch(std::string(marker_kernel), 1, 1); }
  void trace_of(const std::function<void()>& run) {
    launch("the_hosts_flush", 0, 50);
    mark();
    run();
    mark();
    launch("the_hosts_digest", 0, 50);
    note_trace(trace, findings);
  }

  // Percentages of units, while counting doubles the time.
  void count(NamedValues& values, double seconds, const Counts& units, double bytes = 0) const {
    Counts counts{{"gpu__time_duration.sum", 2e9 * seconds},
                  {"dram__bytes_read.sum", bytes / 2},
                  {"dram__bytes_write.sum", bytes / 2},
                  {"smsp__warps_active.sum", 1000},
                  {"smsp__warps_issue_stalled_wait.sum", 20},
                  {"smsp__warps_issue_stalled_long_scoreboard.sum", 900}};
    for (const auto& [unit, percent] : units)
      counts[unit + ".avg.pct_of_peak_sustained_elapsed"] = percent / 2;
    note_counts(counts, seconds, timed.most_bytes_per_s, values);
  }
  void count(const Counts& units, double bytes = 0) {
    count(findings.values, timed.median_s, units, bytes);
  }

  void declare(double bytes, double operations) {
    timed.values.set("bytes_per_s", bytes);
    timed.values.set("run_operations_per_s", operations);
    timed.values.set<std::string>("run_precision", "float32");
  }

  static std::string text_of(const Explanation& said) { return said.bound + ": " + said.sentence; }
  std::string on_gpu() const { return text_of(explain_gpu_case(timed, findings)); }
  std::string on_cpu() const { return text_of(explain_cpu_case(timed, findings, 8)); }
};

}  // namespace

TEST_CASE_METHOD(Explained, "a trace has the run's own work, and the gaps in it", "[explain]") {
  trace_of([&] {
    launch("", 7, 100, "fill");
    launch("_ZN4mine12_GLOBAL__N_14scanIiLi4EEEvPT_", 10, 600);
    launch("f", -200, 100);
    launch("f", 120, 100);
  });
  REQUIRE(names_of(findings.activities) == Names{"fill", "scan", "f", "f"});
  CHECK(findings.activities[1].signature == "void mine::(anonymous namespace)::scan<int, 4>(int*)");
  CHECK(findings.activities[0].start_s == 0);
  CHECK(findings.activities[2].gap_s == 0);
  CHECK(findings.activities[3].gap_s == Approx(20e-6));
  CHECK(findings.values.real("run_launches") == 3);
  CHECK(findings.values.real("run_gaps_s") == Approx(30e-6));
  CHECK(findings.values.real("run_busy_s") == Approx(800e-6));
  CHECK(findings.values.real("run_occupancy") == Approx(0.625));
  CHECK(findings.has_kernels_in_turn);
  trace[4].activity.stream = 1;
  note_trace(trace, findings);
  CHECK(!findings.has_kernels_in_turn);
  CHECK_THROWS_AS(note_trace({}, findings), Unavailable);
  CHECK(short_name("void cutlass::Kernel2<cutlass_80_sgemm>(cutlass_80_sgemm::Params)") ==
        "cutlass_80_sgemm");
}

TEST_CASE_METHOD(Explained, "a unit near its limit bounds a kernel, and a cause beats its effect",
                 "[explain]") {
  count({{"lts__throughput", 95}}, 2.7e9);
  CHECK(on_gpu() == "memory: Bound by memory bandwidth: it moves 2.70 TB/s, 90% of the limit.");
  count({{"lts__throughput", 95}}, 1.9e9);
  CHECK(on_gpu() == "cache: Bound by L2: it reaches 95% of that limit.");
  count({{"sm__issue_active", 84}, {"sm__pipe_fma_cycles_active", 40}});
  CHECK_THAT(on_gpu(), Says("instructions: Bound by instruction issue: it reaches 84%"));
  declare(1, 45e9);
  count({{"sm__issue_active", 84}, {"sm__pipe_fma_cycles_active", 76}});
  CHECK_THAT(on_gpu(),
             Says("float32 arithmetic: it does 45.0 TFLOP/s, 75% of the measured float32"));
  declare(1, 400e9);  // With TF32, which it has not declared.
  count({{"sm__pipe_tensor_cycles_active", 81}});
  CHECK(on_gpu() == "arithmetic: Bound by the tensor cores: it reaches 81% of that limit.");
}

TEST_CASE_METHOD(Explained, "a kernel that is near no limit is bound by latency", "[explain]") {
  trace_of([&] { launch("chase", 0, 999); });
  CHECK_THAT(on_gpu(), Says("unknown: Not known"));
  declare(3e7, not_a_number);
  CHECK_THAT(on_gpu(), Says("unknown: Near no roof: it moves 30.0 GB/s, 1% of"));
  count({{"sm__cycles_active", 0.7}, {"lts__throughput", 2}});
  CHECK(on_gpu() ==
        "latency: Bound by latency: warps spend 90% of their time waiting for loads from memory, "
        "the multiprocessors are <1% in use, and the nearest limit is L2, at 2%.");
  CHECK(findings.values.text("run_stall_2") == "wait");
  CHECK(findings.values.text("run_stall_3").empty());
}

TEST_CASE_METHOD(Explained, "time outside kernels is blamed on what takes it", "[explain]") {
  count({{"lts__throughput", 5}});
  SECTION("launches") {
    trace_of([&] {
      for (int count = 0; count < 250; ++count) launch("tiny", 9, 1.2);
    });
    CHECK_THAT(on_gpu(), Says("launches: Bound by launching: its 250 kernels last only 1.20 µs "
                              "each, and the GPU is idle 70%"));
  }
  SECTION("the host") {
    trace_of([&] { launch("tiny", 900, 1.2); });
    CHECK_THAT(on_gpu(), Says("host: Bound by the host"));
  }
  SECTION("nothing") {
    trace_of([] {});
    CHECK_THAT(on_gpu(), Says("host: Bound by the host: it puts no work"));
  }
  SECTION("the bus") {
    trace_of([&] { launch("", 0, 800, "upload"); });
    CHECK_THAT(on_gpu(), Says("transfers: ") && Says("80% of the time, at 1.25 GB/s"));
  }
}

TEST_CASE_METHOD(Explained, "of unlike kernels, the longest is explained", "[explain]") {
  trace_of([&] {
    launch("copy", 0, 400);
    launch("sum", 0, 300);
    launch("sum", -100, 400);  // It waits for the other at first.
  });
  count({{"sm__pipe_fp64_cycles_active", 54}}, 1.2e9);
  CHECK_THAT(on_gpu(), Says("Taken as a whole, of which sum is 60%, it is bound by latency"));
  findings.activities[1].counters.all = gpu_counter_values();
  count(findings.activities[1].counters, 3e-4, {{"sm__pipe_fp64_cycles_active", 90}});
  findings.activities[2].counters = findings.activities[1].counters;
  CHECK_THAT(on_gpu(), Says("arithmetic: The longest kernel, sum, takes 60% of the GPU's time and "
                            "is bound by float64 arithmetic: it reaches 90%"));
}

TEST_CASE_METHOD(Explained, "on the CPU, declared work comes first, and then the counters",
                 "[explain]") {
  timed.most_bytes_per_s = 100e9;
  timed.most_operations_per_s = 800e9;
  timed.values.set<std::int64_t>("run_threads", 1);
  CHECK_THAT(on_cpu(), Says("unknown: Not known, on 1 of 8 cores"));
  const auto with = [&](double instructions, double cache_misses, double branch_misses) {
    findings.values.set("run_cycles", 3e6);
    findings.values.set("run_instructions", instructions);
    findings.values.set("run_cache_misses", cache_misses);
    findings.values.set("run_branch_misses", branch_misses);
    return on_cpu();
  };
  CHECK_THAT(with(1e7, 10, 10), Says("instructions: ") && Says("3.33 instructions a cycle"));
  CHECK_THAT(with(3e6, 10, 10), Says("the latency of its instructions"));
  CHECK_THAT(with(3e6, 10, 1e5), Says("branches: ") && Says("every 30.0 cycles"));
  CHECK_THAT(with(1e5, 1e4, 10), Says("the latency of memory"));
  CHECK_THAT(with(1e6, 1e6, 10), Says("memory: ") && Says("64.0 GB/s"));
  declare(1e6, 80e6);
  CHECK_THAT(on_cpu(), Says("arithmetic, on 1 of 8 cores: it does 80.0 GFLOP/s, 10% of"));
  declare(90e6, 80e6);
  CHECK(on_cpu() ==
        "memory: Bound by memory bandwidth: it moves 90.0 GB/s, 90% of the measured limit.");
  declare(300e6, 80e6);
  CHECK_THAT(on_cpu(), Says("cache: "));
  declare(15e6, 1e6);
  timed.most_bytes_per_s_of_a_core = 20e9;
  CHECK_THAT(on_cpu(), Says("memory bandwidth, on 1 of 8 cores: it moves 15.0 GB/s, 75% of"));
  declare(90e6, 1e6);
  timed.cache_bytes = 100e6;
  CHECK_THAT(on_cpu(), Says("cache: Bound by moving data that can stay in a cache"));
  timed.most_bytes_per_s = not_a_number;
  CHECK_THAT(with(not_a_number, 0, 0), Says("unknown: ") && Says("has not been measured"));
}
