#include "cli/shell.hpp"

#include "common/errors.hpp"
#include "common/text.hpp"

#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace assay::host {

ShellResult run_shell(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): its words are quoted.
  std::FILE* pipe = popen((command + " </dev/null").c_str(), "r");
  if (pipe == nullptr) fail("cannot start a shell: {}", std::strerror(errno));
  std::string last_line;
  for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), pipe) != nullptr;) {
    last_line = trim(line.data());
  }
  const int status = pclose(pipe);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, last_line};
}

}  // namespace assay::host
