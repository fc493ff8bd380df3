// The arrays under /outputs. Those that are in a file already stay there until they are copied.
#pragma once

#include "common/value.hpp"
#include "store/hdf5.hpp"

#include <functional>
#include <map>
#include <memory>

namespace assay::host {

class Outputs {
 public:
  void add(std::int64_t number, std::vector<SavedArray> arrays);
  // Those of the result file's arrays for which is_wanted(case). The file stays open, so that it
  // may be replaced or removed.
  void add_stored(const fs::path& path, const std::function<bool(std::int64_t)>& is_wanted);
  void add(Outputs other) { cases_.merge(other.cases_); }
  void remove(std::int64_t number) { cases_.erase(number); }

  bool empty() const { return cases_.empty(); }
  void write(hid_t file) const;

 private:
  using Stored = std::shared_ptr<const hdf5::Handle>;  // Another file's /outputs.
  std::map<std::int64_t, std::variant<std::vector<SavedArray>, Stored>> cases_;
};

}  // namespace assay::host
