// Where each case's time comes from: which machine, which build, and what was in its input files.
#pragma once

#include "store/manifest.hpp"

#include <span>

namespace assay::host {

// Stands for the checksum of a file that changed while the case ran.
inline constexpr std::string_view changing_file = "changing";

// Why times cannot be set against each other, from the slightest reason to the gravest.
enum class Mismatch : std::uint8_t { none, hosts, machines, builds, inputs };

// Refers to the results.
class Origins {
 public:
  explicit Origins(const Results& results);

  Mismatch among(std::span<const std::size_t> rows) const;
  // The files that this case and one of another result file both read, with different contents.
  Names changed_inputs(std::size_t row, const Origins& other, std::size_t other_row) const;

  // "node7 (Xeon, 16 cores)", with the GPU for a CUDA case.
  std::string machine_of(std::size_t row) const;
  // The gravest difference between any of its cases' machines and builds.
  Mismatch among_machines() const;

 private:
  Manifest inputs_of(std::size_t row) const;
  Mismatch between_machines(std::size_t left, std::size_t right) const;
  std::size_t machine(std::size_t row) const;
  std::string cell(const char* name, std::size_t machine) const;

  const Results* results_;
  const Integers* machines_;
  const Texts* input_files_;
  const Reals* drifts_;  // NaN in a row that is older than both columns.
  Manifest sweep_inputs_;
};

}  // namespace assay::host
