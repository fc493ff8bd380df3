#include "kernels/sources.hpp"

#include "common/compilers.hpp"
#include "common/errors.hpp"

#include <fstream>

namespace assay::host {
namespace {

// What follows each #include.
Names inclusions_in(const fs::path& file) {
  Names found;
  for (std::string line : split(replace_all(read_bytes(file), "\r", "\n"), '\n')) {
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    if (line = trim(line); !line.starts_with('#')) continue;
    constexpr std::string_view directive = "include";
    if (line = trim(line.substr(1)); line.starts_with(directive))
      found.push_back(trim(line.substr(directive.size())));
  }
  return found;
}

}  // namespace

Names kernel_flags(const fs::path& source) {
  Names flags;
  for (const std::string& word : flags_in(source)) {
    if (!flags.empty() && flags.back() == "-I")
      flags.back() += word;
    else
      flags.push_back(word);
    if (std::string& flag = flags.back(); flag.starts_with("-I") && flag.size() > 2)
      flag = "-I" + (source.parent_path() / flag.substr(2)).string();
  }
  flags.push_back("-I" + source.parent_path().string());
  return flags;
}

Names kernel_files(const fs::path& source) {
  Names files{source};
  const auto add = [&](const fs::path& file) {
    std::error_code absent;
    if (fs::is_regular_file(file, absent) && !fs::equivalent(file, source, absent))
      append_new(files, {fs::canonical(file)});
  };
  Names folders;
  for (const std::string& flag : kernel_flags(source)) {
    if (flag.starts_with("-I")) folders.push_back(flag.substr(2));
    if (!flag.starts_with('-')) add(source.parent_path() / flag);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): it grows.
  for (std::size_t index = 0; index < files.size(); ++index) {
    const fs::path file = files[index];
    for (const std::string& text : inclusions_in(file)) {
      if (!text.starts_with('"') && !text.starts_with('<')) {
        if (index > 0) continue;  // Libraries do so, for their own files.
        fail("{} includes a macro, {}; name the file, so that its changes can be noticed",
             file.filename().string(), excerpt(text));
      }
      const std::string name = text.substr(1, text.find_first_of("\">", 1) - 1);
      add(file.parent_path() / name);
      for (const fs::path folder : folders) add(folder / name);
    }
  }
  return files;
}

}  // namespace assay::host
