#include "support/gpu.hpp"
#include "support/sandbox.hpp"

#include <cmath>
#include <thread>

using namespace assay::host;

TEST_CASE("a GPU run records the timer's check, the card's state and its bandwidth",
          "[runner][gpu]") {
  if (no_gpu()) return;
  const assay::DeviceBuffer<char> makes_this_another_process(1);
  Sandbox box;
  const Exit exit =
      box.sweep("plugin: my_plugin\nvariants: cuda\nparams: {n: 2^26}\nmeasure: {budget: 100ms}");
  REQUIRE(exit.status == 0);
  const auto [attributes, cases, samples, machines, kernels] = box.results();
  CHECK(machines.get<Reals>("gpu_timer_zero_s")[0] > 0);
  CHECK(machines.get<Reals>("gpu_timer_error")[0] >= 0);
  CHECK(cases.get<Reals>("run_bandwidth_share")[0] > 0);
  if (std::isnan(cases.get<Reals>("run_sm_clock_hz")[0])) return;  // No NVML here.
  CHECK(cases.get<Reals>("run_memory_clock_hz")[0] > 1e8);
  CHECK(cases.get<Reals>("run_other_processes")[0] >= 1);
  CHECK_THAT(exit.err, Says("another process was using the GPU"));
  CHECK(cases.get<Integers>("run_upper_bound")[0] == 0);  // It had no work.
  CHECK(cases.get<Reals>("run_resolution_s")[0] > 0);
}

TEST_CASE("a process that works on the card leaves only bounds, and its memory is not ours",
          "[runner][gpu]") {
  if (no_gpu()) return;
  Sandbox box;
  box.start_sweep(
      "plugin: faulty\nvariants: cuda.good\nparams: {spin_us: 5000}\nmeasure: {budget: 200ms}",
      "--require-gpu");
  std::jthread rival([](const std::stop_token& stop) {
    const assay::DeviceBuffer<char> kept(1 << 30);
    while (!stop.stop_requested()) {
      for (int fill = 0; fill < 50; ++fill) cudaMemsetAsync(kept.data(), 0, kept.bytes());
      const assay::DeviceBuffer<char> passing(1 << 30);
      cudaDeviceSynchronize();
    }
  });
  const Exit exit = box.wait();
  rival = {};
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("≤ ") && Says("disturbed by a shared GPU"));
  CHECK_FALSE(box.results().cases.get<Reals>("peak_device_bytes")[0] > (64 << 20));
}

TEST_CASE("device memory that run frees again counts towards the peak", "[runner][gpu]") {
  if (no_gpu()) return;
  Sandbox box;
  box.sweep(
      "plugin: faulty\nvariants: [cuda.good, cuda.borrows]\nparams: {spin_us: 2000}\nmeasure: "
      "{budget: 1ms}");
  const Reals peaks = box.results().cases.get<Reals>("peak_device_bytes");
  CHECK(peaks.at(1) - peaks.at(0) >= (60 << 20));
}

TEST_CASE("check finds a leak on the GPU, and its sanitizer a read past the end", "[runner][gpu]") {
  if (no_gpu()) return;
  Sandbox box;
  const std::string check = "runner check faulty --plugin-dir \"$FIXTURES\" --variant ";
  CHECK_THAT(box.shell(check + "cuda.leaks").out, Says("may be a CUDA allocation"));
  CHECK(box.shell(check + "cuda.overreads --variant cuda.borrows").status == 0);
  CHECK_THAT(box.shell(check + "cuda.gated --sanitize").out, Says("clean under compute-sanitizer"));
  const Exit exit = box.shell(check + "cuda.overreads --sanitize");
  CHECK(exit.status == 1);
  CHECK_THAT(exit.out, Says("under memcheck: Invalid __global__ read"));
}

TEST_CASE("two builds take turns on one GPU, also if a gate jams", "[runner][gpu]") {
  if (no_gpu()) return;
  Sandbox box;
  const Exit exit = box.sweep(
      "plugin: faulty\nvariants: [cuda.gated, cuda.gated_waits]\nparams: {spin_us: 500}\n"
      "measure: {budget: 100ms}",
      "--against \"$FIXTURES\" --threshold 100%");
  CHECK(exit.status == 0);
  for (const double seconds : Reals(box.results().cases.get<Reals>("run_against_s")))
    CHECK(seconds >= 499e-6);
}

TEST_CASE("CUDA's own element types name the same arrays", "[one_file][gpu]") {
  if (no_gpu()) return;
  CHECK(Sandbox().runner("check typed --variant cuda --require-gpu").status == 0);
}
