// Small dealings with the operating system.
#pragma once

#include "common/text.hpp"

#include <sys/types.h>

#include <cstdlib>
#include <filesystem>

namespace assay::host {

inline std::filesystem::path own_executable() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

// Empty if it is not set.
inline std::string environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

// False if either is not there.
inline bool is_same_file(const std::filesystem::path& left, const std::filesystem::path& right) {
  std::error_code absent;
  return std::filesystem::equivalent(left, right, absent);
}

// The rights to read and write that the file withholds from its group and from others.
inline std::filesystem::perms closed_permissions(const std::filesystem::path& file) {
  std::error_code absent;
  return ~std::filesystem::status(file, absent).permissions() & std::filesystem::perms{0066};
}

void make_folder_for(const std::filesystem::path& path);

struct ProcStat {
  char state = 0;  // R if it is running or ready to.
  pid_t parent = 0;
};

// From the folder of a process or a thread in /proc. All zero if it has ended.
ProcStat read_proc_stat(const std::filesystem::path& folder);

// The paths of all shared libraries in this process.
Names loaded_libraries();

// For exec. It points into the words.
std::vector<char*> pointers_to(Names& words);

struct ShellResult {
  int status;             // -1 if a signal ended it.
  std::string last_line;  // Of its output, since a wrapper may print others first.
};

// Every word of the command that is not ours must have been quoted.
ShellResult run_shell(const std::string& command);

}  // namespace assay::host
