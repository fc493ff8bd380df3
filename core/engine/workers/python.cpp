#include "engine/workers/python.hpp"

namespace assay::host {

Names python_worker_command(const Context& context) {
  const std::string chosen = environment("ASSAY_PYTHON");
  const fs::path python = find_program(chosen.empty() ? "python3" : chosen);
  if (python.empty() && chosen.empty())
    fail("it needs Python, and there is no python3 on the path; name one in ASSAY_PYTHON");
  if (python.empty()) fail("ASSAY_PYTHON names {}, which is no program", chosen);
  const fs::path start = context.prefix() / "share/assay/analysis/assay/worker/start.py";
  const fs::path library = context.prefix() / "lib/assay/python_worker.so";
  for (const fs::path& file : {start, library})
    if (!fs::exists(file))
      fail("this runner cannot run Python plugins: it lacks {}", file.string());
  // Bytecode is taken as current if its source has the same size and second, which an edit can
  // keep.
  return {python, "-B", "-u", start, library};
}

}  // namespace assay::host
