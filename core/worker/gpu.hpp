// All that the host asks of CUDA. cuda/ implements it; no_gpu.cpp stands in without nvcc.
#pragma once

#include "protocol/messages.hpp"
#include "worker/memory/digest.hpp"
#include "worker/timer.hpp"

#include <cstddef>
#include <memory>
#include <span>

namespace assay::host {

// NaN or empty where it cannot be asked.
struct CardState {
  double sm_clock_hz = not_a_number;
  double memory_clock_hz = not_a_number;
  Names throttled_by;
  double processes = not_a_number;
};

// Every call waits for its work, unless it only enqueues it, and throws if that fails.
class Gpu {
 public:
  using Bytes = std::span<std::byte>;

  virtual ~Gpu() = default;
  virtual GpuInfo info() const = 0;
  virtual int ordinal() const = 0;
  virtual void* stream() const = 0;

  virtual std::shared_ptr<std::byte> allocate(std::size_t bytes) = 0;
  // The same memory, page-locked for as long as the result lives, if that can be done.
  virtual std::shared_ptr<std::byte> pin(std::shared_ptr<std::byte> memory, Bytes part) = 0;
  virtual void fill(Bytes device, std::uint8_t value) = 0;
  // Both return the seconds that the copy took.
  virtual double upload(Bytes host, std::byte* device) = 0;
  virtual double download(Bytes host, const std::byte* device) = 0;
  virtual void enqueue_upload(Bytes host, std::byte* device) = 0;
  virtual void enqueue_read(Bytes device) = 0;  // Brings it into L2.
  virtual void enqueue_marker() = 0;            // For a trace.
  virtual void enqueue_digests(std::span<const Region> regions) = 0;
  virtual std::vector<Digest> await_digests() = 0;
  // Fills every multiprocessor for a moment, so that kernels of all streams queue up.
  virtual void occupy() = 0;
  virtual void synchronize() = 0;
  virtual double used_bytes() = 0;  // By this process, or NaN. Any thread may ask.
  virtual double joules() = 0;      // By the whole card so far, or NaN. Likewise.
  virtual CardState state() = 0;
  virtual bool has_other_work() = 0;  // Another process's, just now.

  virtual std::unique_ptr<Timer> make_timer(bool cold_cache) = 0;
  virtual std::vector<TimerReading> check_timer() = 0;
  virtual double measure_bandwidth() = 0;  // The best of reading, writing and copying, in B/s.
  virtual Peaks measure_peaks() = 0;
};

// Throws Skipped, with the reason, if there is no such GPU to use.
std::unique_ptr<Gpu> open_gpu(int ordinal);

}  // namespace assay::host
