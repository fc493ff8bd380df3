#include "engine/check/sanitizer.hpp"

#include "engine/workers/client.hpp"

#include <assay/support/staged_file.hpp>

#include <unistd.h>

#include <fstream>
#include <sstream>

namespace assay::host {
namespace {

// The first line that is neither the banner nor empty says what is wrong.
std::string first_complaint(const std::string& report) {
  for (const std::string& line : split(report, '\n')) {
    std::string text = trim(line.substr(std::min(line.find_first_not_of('='), line.size())));
    if (!text.empty() && text != "COMPUTE-SANITIZER" && text.find("SUMMARY") == std::string::npos)
      return text;
  }
  return {};
}

}  // namespace

fs::path find_sanitizer() {
  if (fs::path program = find_cuda_program("compute-sanitizer"); !program.empty()) return program;
  fail("--sanitize needs compute-sanitizer, which is neither on PATH nor in the CUDA toolkit");
}

Finding run_sanitized(const Context& context, const fs::path& sanitizer, const std::string& tool,
                      int gpu, const std::vector<RunCase>& requests) {
  // Never committed, and so removed again.
  const StagedFile log(fs::temp_directory_path() / fmt::format("assay-sanitizer-{}", getpid()));
  Names launcher{sanitizer,       "--tool", tool,         "--error-exitcode", "1",
                 "--print-limit", "5",      "--log-file", log.path()};
  // Python's libraries keep memory until the end, and a pool would hide where an array stops.
  if (tool == "memcheck" && !needs_python(requests.at(0).paths))
    launcher.insert(launcher.end(), {"--leak-check", "full"});
  WorkerClient worker(
      context,
      {.gpu = gpu, .launcher = launcher, .environment = {{"PYTORCH_NO_CUDA_MEMORY_CACHING", "1"}}});

  std::string fault;
  for (const RunCase& request : requests) {
    const Outcome outcome = worker.run(request);
    if (outcome.status == Status::ok) continue;
    // A case that gives up only by chance is no fault, but one that is skipped was not examined.
    if (outcome.status == Status::infeasible) continue;
    fault = fmt::format("case {}: {}: {}", request.current.number, status_name(outcome.status),
                        outcome.message);
    break;
  }
  if (worker.close() && fault.empty()) return {};
  std::ostringstream report;
  report << std::ifstream(log.path()).rdbuf();
  Names causes{first_complaint(report.str()), fault};
  std::erase(causes, "");
  return {causes.empty() ? "it failed, and gave no reason" : join(causes, "; "), report.str()};
}

}  // namespace assay::host
