#include "worker/cuda/calibration.hpp"

#include "worker/conditions/peak_kernels.hpp"
#include "worker/cuda/event_timer.hpp"
#include "worker/load/module.hpp"
#include "worker/profilers.hpp"

#include <assay/support/architecture.hpp>

#include <array>

namespace assay::host {
namespace {

template <class Enqueue>
double time_gated(Timer& timer, Enqueue enqueue) {
  const auto nothing = [] {};
  timer.start(true, nothing, nothing);
  enqueue();
  return timer.stop(nothing, nothing).seconds;
}

template <class Enqueue>
double least_time(Timer& timer, int runs, Enqueue enqueue) {
  double least_s = std::numeric_limits<double>::infinity();
  for (int run = 0; run < runs; ++run) least_s = std::min(least_s, time_gated(timer, enqueue));
  return least_s;
}

}  // namespace

double measure_timer_zero(cudaStream_t stream) {
  if (under_a_profiler()) return 0;
  EventTimer timer(stream, {}, 0, 0);
  return least_time(timer, 15, [] {});
}

double measure_timer_resolution(cudaStream_t stream) {
  const DeviceBuffer<std::uint64_t> stamp(1);
  EventTimer timer(stream, {}, 0, 0);
  std::vector<double> times_s;
  for (std::uint64_t length_ns = 0; length_ns < 2400; length_ns += 60)
    times_s.push_back(time_gated(timer, [&] { launch_spin(length_ns, stamp.data(), stream); }));
  std::ranges::sort(times_s);
  double least_s = usual_timer_resolution_s * 4;
  for (std::size_t index = 1; index < times_s.size(); ++index) {
    const double step_s = times_s[index] - times_s[index - 1];
    if (step_s > 1e-9) least_s = std::min(least_s, step_s);
  }
  return least_s;
}

bool is_time_sliced(cudaStream_t stream, std::uint64_t* gap_ns) {
  launch_gap_finder(4'000'000, gap_ns, stream);  // A time slice is 2 ms on an H100.
  check_cuda(cudaStreamSynchronize(stream), "work on the GPU");
  return *gap_ns > 50'000;
}

std::vector<TimerReading> time_known_kernels(Timer& timer, cudaStream_t stream) {
  const DeviceBuffer<std::uint64_t> stamps(2);
  const auto read = [&](std::uint64_t length_ns) -> TimerReading {
    const auto spin = [&] { launch_spin(length_ns, stamps.data(), stream); };
    const double timed_s = time_gated(timer, spin);
    time_gated(timer, [&] {
      spin();
      launch_spin(0, stamps.data() + 1, stream);
    });
    std::array<std::uint64_t, 2> began_ns{};
    check_cuda(cudaMemcpy(began_ns.data(), stamps.data(), stamps.bytes(), cudaMemcpyDefault),
               "cudaMemcpy");
    return {static_cast<double>(began_ns[1] - began_ns[0]) * 1e-9, timed_s};
  };
  std::vector<TimerReading> medians;
  for (const std::uint64_t length_ns : {3'000, 50'000, 500'000, 10'000'000}) {
    std::vector<TimerReading> readings(length_ns < 1'000'000 ? 15 : 3);
    std::ranges::generate(readings, [&] { return read(length_ns); });
    std::ranges::sort(readings, {},
                      [](const TimerReading& one) { return one.timed_s - one.known_s; });
    medians.push_back(readings[readings.size() / 2]);
  }
  return medians;
}

double measure_device_bandwidth(Timer& timer, cudaStream_t stream) {
  std::size_t available = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&available, &total), "cudaMemGetInfo");
  constexpr std::size_t mebibyte = 1 << 20;
  const std::size_t half = std::min<std::size_t>(1024, available / 4 / mebibyte) * mebibyte;
  const DeviceBuffer<std::byte> zeros(2 * half);
  const auto write = [&] {
    check_cuda(cudaMemsetAsync(zeros.data(), 0, 2 * half, stream), "cudaMemset");
  };
  const auto read = [&] { launch_cache_flush(zeros.span(), stream); };
  const auto copy = [&] {
    check_cuda(cudaMemcpyAsync(zeros.data(), zeros.data() + half, half, cudaMemcpyDefault, stream),
               "cudaMemcpy");
  };
  constexpr int runs = 3;
  return static_cast<double>(zeros.bytes()) /
         std::min({least_time(timer, runs, write), least_time(timer, runs, read),
                   least_time(timer, runs, copy)});
}

Peaks measure_device_peaks(Timer& timer, cudaStream_t stream) {
  const PeakKernels made = peak_kernels(card_architecture());
  const std::unique_ptr<Module> module = load_cuda_module(made.ptx, stream);
  std::uint32_t turns = 0;
  void* nowhere = nullptr;
  std::array<void*, 2> arguments{&turns, static_cast<void*>(&nowhere)};
  const std::array<std::uint32_t, 2> sizes{sizeof turns, sizeof nowhere};
  const auto blocks = 8U * device_attribute(cudaDevAttrMultiProcessorCount);
  const assay_launch launch{{blocks, 1, 1}, {PeakKernels::block_size, 1, 1}, 0, 2, arguments.data(),
                            sizes.data()};
  Peaks peaks;
  for (const PeakKernels::Kernel& kernel : made.kernels) {
    const auto enqueue = [&] { module->launch(kernel.name.c_str(), launch); };
    turns = 1;
    enqueue();  // Loading it would wait behind the gate.
    // Long beside a launch, and too short to run into the power cap.
    while (turns < 1 << 20 && time_gated(timer, enqueue) < 1e-3) turns *= 2;
    const double operations = kernel.operations * turns * blocks * PeakKernels::block_size;
    peaks.all.push_back({kernel.name, operations / least_time(timer, 3, enqueue)});
  }
  return peaks;
}

}  // namespace assay::host
