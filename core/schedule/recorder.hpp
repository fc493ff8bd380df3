#pragma once

#include "experiment/experiment.hpp"
#include "results/tabulate.hpp"

#include <assay/support/stopwatch.hpp>

#include <filesystem>
#include <vector>

namespace assay::host {

struct Destination {
  std::filesystem::path path;  // Empty for results/<name>.h5, with a number if that is taken.
  bool force = false;
  bool none = false;  // No file is written.
};

// Throws UsageError if the destination was named and would be overwritten without `force`.
void check_destination(const Destination& destination);

// Keeps the result file up to date. Appending to HDF5 in place can damage a file when the process
// is killed, so each version is written whole, and then renamed over the last.
class Recorder {
 public:
  // Writes a file with no cases, so that a bad destination fails before any work is done.
  Recorder(const Experiment& experiment, std::size_t planned, Table machine,
           const std::string& command, const Destination& destination);

  void add(Record record) { records_.push_back(std::move(record)); }
  Bandwidth& bandwidth() { return bandwidth_; }
  // As often as keeps writing below a twentieth of the sweep's time. A failure is only a notice.
  void publish_if_due();
  void publish();

  const std::filesystem::path& path() const { return path_; }  // Empty if there is no file.
  const std::vector<Record>& records() const { return records_; }
  Results results() const;

 private:
  bool write(bool may_replace);

  const Experiment& experiment_;
  std::size_t planned_;
  Table machine_;
  Bandwidth bandwidth_;
  Attributes attributes_;
  std::filesystem::path path_;
  std::vector<Record> records_;
  std::size_t published_ = 0;
  Stopwatch since_write_;
  double write_s_ = 0;
};

}  // namespace assay::host
