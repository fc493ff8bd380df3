#pragma once

#include "protocol/case.hpp"
#include "worker/memory/arrays.hpp"

#include <map>

namespace assay::host {

// The inputs that an experiment takes from files. Each file is read once for a case.
class FileInputs {
 public:
  explicit FileInputs(const std::vector<FileInput>& files) : files_(files) {}

  // As the ABI's get_file_input.
  assay_array view(const std::string& name, std::uint32_t element);
  // Overwrites what the workload has put there. Throws Error if a file does not fit its input.
  void fill(Arrays& arrays);
  const std::vector<FileInput>& all() const { return files_; }

 private:
  Bytes read(const FileInput& file, std::uint32_t element);

  const std::vector<FileInput>& files_;
  std::map<std::pair<std::string, std::uint32_t>, Block> read_;
};

}  // namespace assay::host
