#pragma once

#include "common/errors.hpp"

#include <memory>
#include <thread>

namespace assay::host {

// Keeps writers on other machines away from a result file. On some cluster file systems, flock
// succeeds and yet binds only its own node. This is a file, .OUT.h5.lock, which names its holder,
// who touches it every second.
class WriterLock {
 public:
  // Both may take half a minute to be sure that a holder on another machine has died.
  static std::unique_ptr<WriterLock> acquire(const fs::path& results,
                                             const Caller& caller);  // Or null.
  static bool is_held(const fs::path& results, const Caller& caller);

  explicit WriterLock(fs::path path);
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock();

  // False if it has been removed, or taken over while this process was suspended.
  bool is_ours() const;

 private:
  fs::path path_;
  std::jthread heartbeat_;
};

}  // namespace assay::host
