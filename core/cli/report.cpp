// Hands the command line to the Python package in share/assay/analysis.
#include "cli/commands.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace assay::host {
namespace {

// Both keep the current folder out of the path, so that a user's yaml.py is never run.
constexpr const char* find_what_is_missing = R"(import sys
sys.path[:] = [folder for folder in sys.path if folder]
if sys.version_info < (3, 10):
    print("is older than Python 3.10")
else:
    from importlib.util import find_spec
    missing = [name for name in ("h5py", "pandas", "matplotlib", "yaml") if not find_spec(name)]
    print("lacks " + ", ".join(missing) if missing else "will do")
)";

constexpr const char* run_package = R"(import sys
sys.path[:] = [sys.argv.pop(1)] + [folder for folder in sys.path if folder]
from assay.cli import main
sys.exit(main(program="runner report"))
)";

// Why this interpreter cannot draw a report; empty if it can.
std::string objection_to(const std::string& python) {
  const std::string answer =
      run_shell(shell_command({python, "-c", find_what_is_missing}) + " 2>/dev/null").last_line();
  if (answer == "will do") return {};
  return python + " " + (answer.empty() ? "does not run" : answer);
}

std::string find_python() {
  const std::string chosen = environment("ASSAY_PYTHON");
  Names objections;
  for (const std::string& python :
       chosen.empty() ? Names{"python3", "/usr/bin/python3"} : Names{chosen}) {
    objections.push_back(objection_to(python));
    if (objections.back().empty()) return python;
  }
  fail(
      "a report needs Python, and {}. Install its libraries with `pip install h5py pandas "
      "matplotlib pyyaml` or `apt install python3-h5py python3-pandas python3-matplotlib "
      "python3-yaml`, or name another interpreter in ASSAY_PYTHON",
      join(objections, ", and "));
}

}  // namespace

int report_command(Terminal& terminal, const Names& arguments) {
  const fs::path package = terminal.context().prefix() / "share/assay/analysis";
  if (!fs::is_regular_file(package / "assay/cli.py"))
    fail("the Python package is missing from {}", package.string());
  Names words{find_python(), "-B", "-c", run_package, package.string()};
  append(words, arguments);
  execvp(words[0].c_str(), pointers_to(words).data());
  fail("cannot start {}: {}", words[0], std::strerror(errno));
}

}  // namespace assay::host
