#pragma once

#include "common/errors.hpp"
#include "common/system.hpp"

#include <sys/mman.h>

#include <fstream>
#include <span>

namespace assay::host {

// Bytes that a worker can open as a file, and that leave nothing on a disk.
class MemoryFile {
 public:
  explicit MemoryFile(std::span<const std::byte> bytes)
      : file_(memfd_create("studio", MFD_CLOEXEC)) {
    std::ofstream out(path(), std::ios::binary);
    if (!out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush())
      fail("cannot keep {} bytes in memory", bytes.size());
  }

  std::string path() const { return fmt::format("/proc/{}/fd/{}", getpid(), int{file_}); }

 private:
  Descriptor file_;
};

}  // namespace assay::host
