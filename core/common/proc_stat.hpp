#pragma once

#include <sys/types.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace assay::host {

struct ProcStat {
  char state = 0;  // R if it is running or ready to.
  pid_t parent = 0;
};

// From the folder of a process or a thread in /proc. All zero if it has ended.
inline ProcStat read_proc_stat(const std::filesystem::path& folder) {
  std::string text;
  std::getline(std::ifstream(folder / "stat"), text, '\0');
  ProcStat stat;
  // The name before these may hold brackets and line breaks.
  if (const std::size_t end_of_name = text.rfind(')'); end_of_name != std::string::npos)
    std::istringstream(text.substr(end_of_name + 1)) >> stat.state >> stat.parent;
  return stat;
}

}  // namespace assay::host
