#include "common/compilers.hpp"

#include "common/checksum.hpp"
#include "common/errors.hpp"
#include "common/system.hpp"

#include <fmt/ranges.h>
#include <wordexp.h>

#include <fstream>

namespace assay::host {

Names words_of(const std::string& text) {
  wordexp_t expanded{};
  if (wordexp(text.c_str(), &expanded, WRDE_NOCMD) != 0)
    fail<UsageError>("cannot read the flags {}: quote them as for a shell", text);
  Names words(expanded.we_wordv, expanded.we_wordv + expanded.we_wordc);
  wordfree(&expanded);
  return words;
}

Names flags_in(const fs::path& source) {
  Names flags;
  std::ifstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    const std::string text = trim(line);
    if (!text.starts_with("//")) continue;
    constexpr std::string_view label = "assay:";
    const std::string comment = trim(text.substr(2));
    if (!comment.starts_with(label)) continue;
    const std::string rest = trim(comment.substr(label.size()));
    std::error_code is_prose;
    if (rest.starts_with('-') ||
        fs::is_regular_file(source.parent_path() / rest.substr(0, rest.find(' ')), is_prose))
      append(flags, words_of(rest));
  }
  return flags;
}

fs::path named_program(const char* variable) {
  fs::path program = find_program(environment(variable));
  if (program.empty())
    fail<UsageError>("{} names {}, which is no program", variable, environment(variable));
  return program;
}

fs::path find_cpp_compiler() {
  const fs::path program = environment("CXX").empty() ? find_program("c++") : named_program("CXX");
  if (program.empty())
    fail<UsageError>("there is no C++ compiler: install g++, or name one in CXX");
  return fs::absolute(program);
}

std::string compiler_identity(const fs::path& program, const Names& flags) {
  std::string identity;
  for (const fs::path& tool : {program, find_program("gcc")})
    identity += fmt::format("\n{} {}", tool.string(), stamp_of(tool));
  if (join(flags).find("=native") != std::string::npos)
    identity += file_entry("/proc/cpuinfo", "flags", ':');
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "NVCC_CCBIN",
                               "NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS"})
    identity += '\n' + environment(variable);
  return identity;
}

}  // namespace assay::host
