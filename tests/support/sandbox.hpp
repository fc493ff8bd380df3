#pragma once

#include "common/text.hpp"
#include "store/table.hpp"

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace fs = std::filesystem;

fs::path bin_folder();

// For `if (!folder) return;`. CTest reports the skip.
std::optional<fs::path> reference_data();

// Polls until the condition holds; false after half a minute.
bool eventually(const std::function<bool()>& condition);

struct Exit {
  int status;  // 128 + the signal, if one ended it.
  std::string out;
  std::string err;
};

// A temporary folder to write files and run the runner in.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  fs::path path(const std::string& name = "") const { return folder_ / name; }
  fs::path write(const std::string& name, const std::string& text) const;
  void write_script(const std::string& name, const std::string& bash) const;
  std::string read(const std::string& name) const;
  assay::host::Results results(const std::string& name = "out.h5") const;
  // As doubles; empty if the case has no such array.
  std::vector<double> saved(std::int64_t number, const std::string& array,
                            const std::string& name = "out.h5") const;
  void store(const std::string& name, const assay::host::Results& results) const;

  // A shell command, in which `runner` is the one that was built and $FIXTURES its test plugins.
  // It leads a process group of its own, and its output is in "stdout" and "stderr" meanwhile.
  pid_t start(const std::string& command);
  Exit wait();
  Exit shell(const std::string& command);

  // `runner` with these arguments and the test plugins.
  Exit runner(const std::string& arguments);

  // Runs this experiment with the test plugins, into out.h5.
  Exit sweep(const std::string& yaml, const std::string& flags = "");
  pid_t start_sweep(const std::string& yaml, const std::string& flags = "");

 private:
  fs::path folder_;
  pid_t running_ = -1;
};
