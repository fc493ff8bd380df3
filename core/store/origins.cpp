#include "store/origins.hpp"

#include "common/reserved.hpp"
#include "store/anonymous.hpp"

#include <cmath>
#include <set>

namespace assay::host {

Origins::Origins(const Results& results)
    : results_(&results),
      machines_(results.cases.find<Integers>("machine")),
      input_files_(results.cases.find<Texts>("run_input_files")),
      drifts_(results.cases.find<Reals>("run_drift")),
      sweep_inputs_(read_manifest(results.attributes.text("inputs"))) {}

std::size_t Origins::machine(std::size_t row) const {
  const std::size_t number = machines_ != nullptr ? (*machines_)[row] : 0;
  if (number >= results_->machines.rows()) fail("there is no machine {}", number);
  return number;
}

std::string Origins::cell(const char* name, std::size_t machine) const {
  return to_text(Row{&results_->machines, machine}[name]);
}

// Rows without `run_drift` have only the sweep's checksums, and a remark on a change.
Manifest Origins::inputs_of(std::size_t row) const {
  const bool is_recorded = drifts_ == nullptr || !std::isnan((*drifts_)[row]);
  if (input_files_ != nullptr && is_recorded) return read_manifest((*input_files_)[row]);
  Manifest inputs = sweep_inputs_;
  if (results_->cases.get<Texts>("message")[row].find("has changed during the sweep") !=
      std::string::npos)
    for (auto& [name, checksum] : inputs) checksum = changing_file;
  return inputs;
}

// Another library, another runner or a twin of the GPU still makes one machine.
Mismatch Origins::between_machines(std::size_t left, std::size_t right) const {
  if (left == right) return Mismatch::none;
  const auto is_known = [](const std::string& text) { return !text.empty() && text != "0"; };
  const auto differ = [&](const char* name) {
    const std::string ours = cell(name, left);
    const std::string theirs = cell(name, right);
    return ours != theirs && is_known(ours) && is_known(theirs);
  };
  const auto library = [&](std::size_t number) {
    return fs::path(cell("plugin_path", number)).filename();
  };
  if (differ("build") || (library(left) == library(right) && differ("plugin_checksum")))
    return Mismatch::builds;
  if (differ("cpu") || differ("cores") || differ("default_threads") || differ("gpu"))
    return Mismatch::machines;
  const auto host = [&](std::size_t number) { return as_host_code(cell("hostname", number)); };
  return differ("hostname") && host(left) != host(right) ? Mismatch::hosts : Mismatch::none;
}

Mismatch Origins::among(std::span<const std::size_t> rows) const {
  Manifest seen;
  std::set<std::size_t> machines;
  Mismatch worst = Mismatch::none;
  for (const std::size_t row : rows) {
    for (const auto& [name, checksum] : inputs_of(row))
      if (checksum == changing_file || seen.try_emplace(name, checksum).first->second != checksum)
        return Mismatch::inputs;
    if (!machines.insert(machine(row)).second) continue;
    for (const std::size_t other : machines)
      worst = std::max(worst, between_machines(machine(row), other));
  }
  return worst;
}

Mismatch Origins::among_machines() const {
  std::set<std::size_t> machines;
  for (std::size_t row = 0; row < results_->cases.rows(); ++row) machines.insert(machine(row));
  Mismatch worst = Mismatch::none;
  for (const std::size_t left : machines)
    for (const std::size_t right : machines) worst = std::max(worst, between_machines(left, right));
  return worst;
}

Names Origins::changed_inputs(std::size_t row, const Origins& other, std::size_t other_row) const {
  const Manifest theirs = other.inputs_of(other_row);
  Names names;
  for (const auto& [name, checksum] : inputs_of(row)) {
    const auto found = theirs.find(name);
    if (checksum == changing_file || (found != theirs.end() && found->second != checksum))
      names.push_back(name);
  }
  return names;
}

std::string Origins::machine_of(std::size_t row) const {
  const std::size_t number = machine(row);
  const bool on_gpu = is_cuda_variant(results_->cases.get<Texts>("variant")[row]);
  return fmt::format("{} ({}, {} cores{})", cell("hostname", number), cell("cpu", number),
                     cell("cores", number), on_gpu ? ", " + cell("gpu", number) : "");
}

}  // namespace assay::host
