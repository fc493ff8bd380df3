#pragma once

#include <cstdint>
#include <string>
#include <tuple>

namespace assay::host {

enum class Stage : std::uint8_t {
  start_up,
  loading,
  opening_gpu,
  resolve,
  setup,
  variant_setup,
  first_run,
  chunk_loading,
  chunk,
  sampling,
  draw,
  sample,
  repeated_run,
  probe,
  own_inputs,
  last_run,
  without_run,
  write_files,
  clean_up
};

// How far a worker has got.
struct Position {
  Stage stage = Stage::start_up;
  std::uint64_t number = 0;  // Of a chunk or a sample.
  std::int64_t seed = -1;    // Of a sample whose inputs are new.
  bool is_check = false;     // The stage's run is over, and its answer is being verified.

  auto fields() { return std::tie(stage, number, seed, is_check); }
};

// For people: "the check of chunk 2".
std::string position_text(const Position& at);

}  // namespace assay::host
