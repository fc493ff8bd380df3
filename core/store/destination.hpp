// Where a sweep's results go, and who may write there.
#pragma once

#include "store/journal.hpp"

namespace assay::host {

struct Destination {
  fs::path path;  // Empty for results/<stem>.h5, with a number if that is taken.
  std::string stem;
  bool force = false;
  bool resume = false;
  bool none = false;  // No file is written.
};

// results/<stem>.h5 for 1, then <stem>-2.h5 and so on.
fs::path default_path(const std::string& stem, int number);

// Where `runner submit` keeps the shards of a result file.
fs::path shard_folder(const fs::path& results);

// Throws UsageError if the path was given, and is in use or would be overwritten unasked.
void check_destination(const Destination& destination, const Caller& caller);

// A path that no other runner will write while its journal is open.
struct LockedPath {
  fs::path path;
  std::unique_ptr<Journal> journal;
};

// Makes the folder, and changes no result. Throws UsageError as check_destination does.
LockedPath lock_destination(const Destination& destination, const Caller& caller);

// For a lock that has been lost: the same path, unless it is in use or holds another file than the
// one `written` then, or else the next that is free.
LockedPath lock_again(const fs::path& lost, fs::file_time_type written, fs::perms closed,
                      const Caller& caller);

}  // namespace assay::host
