#pragma once

#include <string>

namespace assay::host {

struct ShellResult {
  int status;             // -1 if a signal ended it.
  std::string last_line;  // Of its output, since a wrapper may print others first.
};

// Every word of the command that is not ours must have been quoted.
ShellResult run_shell(const std::string& command);

}  // namespace assay::host
