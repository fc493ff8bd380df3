// Hands the command line to the program in lib/assay, so that the runner links no server.
#include "cli/commands.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace assay::host {

int studio_command(Terminal& terminal, const Names& arguments, const Names& plugin_dirs) {
  const Context context = terminal.context();
  const fs::path studio = context.prefix() / "lib/assay/studio";
  if (!fs::exists(studio))
    fail("this runner was built without the studio; install cpp-httplib, and build it again");
  Names words{studio, context.executable(), program_invocation_name};
  append(words, arguments);
  for (const std::string& folder : plugin_dirs) append(words, {"--plugin-dir", folder});
  execv(studio.c_str(), pointers_to(words).data());
  fail("cannot start {}: {}", studio.string(), std::strerror(errno));
}

}  // namespace assay::host
