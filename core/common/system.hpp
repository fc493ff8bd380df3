// Small dealings with the operating system.
#pragma once

#include "common/text.hpp"

#include <unistd.h>

#include <cstdlib>
#include <stop_token>

namespace assay::host {

// An open file, or -1.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  operator int() const { return number_; }

 private:
  int number_;
};

inline fs::path own_executable() {
  return fs::read_symlink("/proc/self/exe");
}

// Empty if it is not set.
inline std::string environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

// False if either is not there.
inline bool is_same_file(const fs::path& left, const fs::path& right) {
  std::error_code absent;
  return fs::equivalent(left, right, absent);
}

// Absolute, and also through a link to a file that is not there yet.
fs::path without_links(const fs::path& given);

// Throws UsageError unless the path leads to the folder `root` or into it. An empty root holds all.
void require_within(const fs::path& root, const fs::path& path);

// The rights to read and write that the file withholds from its group and from others.
inline fs::perms closed_permissions(const fs::path& file) {
  std::error_code absent;
  return ~fs::status(file, absent).permissions() & fs::perms{0066};
}

// Where this user's cache keeps things of one kind. Empty if there is no home.
fs::path cache_folder(const char* kind);

// Those in this folder of the cache that have not been touched for a month.
void remove_unused_folders(const fs::path& parent);
// Throws fs::filesystem_error.
fs::path make_unique_folder(const fs::path& parent);

// As a shell would find it, and failing that in these folders. Empty if it does not.
fs::path find_program(const std::string& name, const Names& further_folders = {});
// A program of the CUDA toolkit, likewise.
fs::path find_cuda_program(const std::string& name);
// The toolkit that this nvcc belongs to, or that it calls if it is a wrapper.
fs::path cuda_toolkit_folder(const fs::path& nvcc = find_cuda_program("nvcc"));

// As many as the hard limit allows.
void allow_many_files();

// From now on, Ctrl-C, SIGTERM and SIGHUP only request a stop, and a closed pipe does not end the
// process: the engine gets to save what is finished.
void stop_on_interrupts(const std::stop_source& interrupts);

void make_folder_for(const fs::path& path);

struct ProcStat {
  char state = 0;  // R if it is running or ready to.
  pid_t parent = 0;
};

// From the folder of a process or a thread in /proc. All zero if it has ended.
ProcStat read_proc_stat(const fs::path& folder);

// The paths of all shared libraries in this process.
Names loaded_libraries();

// For exec. It points into the words.
std::vector<char*> pointers_to(Names& words);

// The value of the first "key : value" or KEY="value" line of a file.
std::string file_entry(const char* path, std::string_view key, char separator);

struct ShellResult {
  int status;   // -1 if a signal ended it.
  Names lines;  // Of its output, trimmed.

  // A wrapper may print others first.
  std::string last_line() const { return lines.empty() ? "" : lines.back(); }
};

// Every word of the command that is not ours must have been quoted.
ShellResult run_shell(const std::string& command);

}  // namespace assay::host
