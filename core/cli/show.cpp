#include "cli/commands.hpp"
#include "cli/summary.hpp"
#include "results/result_file.hpp"

namespace assay::host {

int show_command(const std::string& file) {
  try {
    print(format_summary(read_results(file)));
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
  return 0;
}

}  // namespace assay::host
