#pragma once

#include <sys/mman.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <system_error>

namespace assay::host {

enum class Stage : std::uint8_t {
  start_up,
  loading,
  opening_gpu,
  resolve,
  setup,
  compiling,
  variant_setup,
  first_run,
  chunk_loading,
  chunk,
  sampling,
  draw,
  sample,
  repeated_run,
  before_probes,
  tracing,
  counting,
  metering,
  own_inputs,
  last_run,
  without_run,
  write_files,
  frame,
  drawing,
  clean_up
};

// How far a worker has got.
struct Position {
  Stage stage = Stage::start_up;
  std::uint64_t number = 0;  // Of a chunk or a sample.
  std::int64_t seed = -1;    // Of a sample whose inputs are new.
  bool is_check = false;     // The stage's run is over, and its answer is being verified.
};

inline Stage stage_of_probe(std::string_view probe) {
  return probe == "kernels"    ? Stage::tracing
         : probe == "counters" ? Stage::counting
                               : Stage::metering;
}

// For people: "the check of chunk 2".
std::string position_text(const Position& at);

// How far a worker has got, in memory that it shares with the runner. That outlasts a crash, and
// unlike a message it wakes nobody beside a timed run.
struct Progress {
  std::atomic<Stage> stage;
  std::atomic<std::uint64_t> number;
  std::atomic<bool> is_check;
  std::atomic<std::int64_t> samples_to_repeat;  // As in Outcome.
  // The runner sets this before it reads the stage. A worker that has begun sampling waits for it.
  std::atomic<bool> runner_is_busy;

  Position at() const { return {stage, number, -1, is_check}; }
  void set(const Position& at) {
    number = at.number;
    is_check = at.is_check;
    stage = at.stage;
  }
};

inline std::shared_ptr<Progress> map_progress(int file) {
  void* page = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (page == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  return {static_cast<Progress*>(page), [](Progress* mapped) { munmap(mapped, sizeof(Progress)); }};
}

}  // namespace assay::host
