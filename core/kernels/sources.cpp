#include "kernels/sources.hpp"

#include "common/compilers.hpp"
#include "common/errors.hpp"
#include "common/system.hpp"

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

// How much of the flag comes before a folder of headers; 0 if it names none.
std::size_t folder_starts_at(const std::string& flag) {
  for (const std::string_view start :
       {"-I", "-isystem", "-iquote", "-idirafter", "--include-path="})
    if (flag.starts_with(start)) return start.size();
  return 0;
}

}  // namespace

Names kernel_flags(const fs::path& source, bool on_gpu) {
  Names words = on_gpu ? Names{} : words_of(environment("CXXFLAGS"));
  append(words, flags_in(source));
  Names flags;
  for (auto word = words.begin(); word != words.end(); ++word) {
    std::string& flag = flags.emplace_back(*word == "--include-path" ? "-I" : *word);
    const std::size_t start = folder_starts_at(flag);
    if (start == 0) continue;
    if (start == flag.size() && word + 1 != words.end()) flag += *++word;
    flag = flag.substr(0, start) + (source.parent_path() / flag.substr(start)).string();
  }
  flags.push_back("-I" + source.parent_path().string());
  return flags;
}

Names kernel_files(const fs::path& source, bool on_gpu) {
  Names files{source};
  const auto add = [&](const fs::path& file) {
    std::error_code absent;
    if (fs::is_regular_file(file, absent) && !fs::equivalent(file, source, absent))
      append_new(files, {fs::canonical(file)});
  };
  Names folders;
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
    if (!on_gpu) append(folders, split(environment(variable), ':'));
  Names named;  // As by -include.
  for (const std::string& flag : kernel_flags(source, on_gpu)) {
    if (const std::size_t start = folder_starts_at(flag)) folders.push_back(flag.substr(start));
    if (!flag.starts_with('-') || flag.starts_with("--pre-include="))
      named.push_back(flag.substr(flag.find('=') + 1));
  }
  const auto look_for = [&](const std::string& name) {
    for (const std::string& folder : folders) add(source.parent_path() / folder / name);
  };
  std::ranges::for_each(named, look_for);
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
      look_for(name);
    }
  }
  return files;
}

}  // namespace assay::host
