#include "engine/plugins/compile.hpp"

#include "common/checksum.hpp"
#include "engine/plugins/compiler.hpp"
#include "engine/plugins/own_files.hpp"

#include <assay/support/staged_stream.hpp>

#include <fstream>

namespace assay::host {
namespace {

std::string short_checksum(const Names& texts) {
  return split(text_checksum(join(texts, "\n")), ':')[1];
}

// The prerequisites of the make rule that -MD writes. Those with relative paths start from
// `folder`.
Names read_rule(const fs::path& rule, const fs::path& folder) {
  std::string text = replace_all(read_bytes(rule), "\\\n", " ");
  text = replace_all(text.substr(text.find(':') + 1), "\n", " ");
  text = replace_all(replace_all(replace_all(text, "\\ ", "\n"), "\\#", "#"), "$$", "$");
  Names files;
  for (const std::string& word : split(text, ' '))
    if (!word.empty()) files.push_back(folder / replace_all(word, "\n", " "));
  return files;
}

struct Built {
  fs::path library;
  Names files;  // Those that went into it.
  Names header_folders;
};

// A source's folder in the cache. It has the list of the files that were last read, and a folder
// for each of their contents. It also keeps the compiler's header folders, which are slow to ask
// for.
class Shelf {
 public:
  Shelf(const fs::path& source, const Compiler& compiler)
      : folder_(cache_folder("plugins") /
                short_checksum(
                    {source, compiler.identity, join(compiler.flags), join(compiler.setting)})),
        name_(source.stem().string() + ".so") {}

  const fs::path& folder() const { return folder_; }

  fs::path place_for(const Names& files) const {
    Names contents = files;
    for (const std::string& file : files) contents.push_back(file_checksum(file));
    return folder_ / short_checksum(contents) / name_;
  }

  // Nothing if one of its files has changed or gone.
  std::optional<Built> find() const try {
    const Names files = read_list("files");
    const fs::path library = place_for(files);
    if (!fs::exists(library)) return {};
    std::error_code read_only;
    fs::last_write_time(library.parent_path(), fs::file_time_type::clock::now(), read_only);
    return Built{library, files, read_list("header_folders")};
  } catch (const std::runtime_error&) {
    return {};
  }

  void remember(const Built& built) const {
    write_list("header_folders", built.header_folders);
    write_list("files", built.files);
  }

 private:
  Names read_list(const char* name) const { return split(read_bytes(folder_ / name), '\n'); }

  void write_list(const char* name, const Names& lines) const {
    StagedStream list(folder_ / name);
    list << join(lines, "\n");
    list.commit();
  }

  fs::path folder_;
  std::string name_;
};

// Every edit leaves a library behind.
void remove_unused(const fs::path& cache) {
  std::error_code absent;
  for (const fs::path& shelf : fs::directory_iterator(cache, absent)) remove_unused_folders(shelf);
}

// A line of flags may name further sources.
bool is_source(const std::string& flag) {
  return !flag.starts_with('-') &&
         contains(Names{".c", ".cc", ".cpp", ".cxx", ".cu"}, fs::path(flag).extension().string());
}

// From the source's folder, so that its own flags mean the same wherever the runner is called.
void call_compiler(const fs::path& source, const Names& words, const fs::path& printed) {
  const std::string command = fmt::format("cd {} && {} >{}", shell_quoted(source.parent_path()),
                                          shell_command(words), shell_quoted(printed));
  if (run_shell(command).status == 0) return;
  fs::remove_all(printed.parent_path());
  fail<UsageError>("{} did not compile; the compiler has printed why on the terminal",
                   source.filename().string());
}

// Returns the files that went into the library.
Names make_library(const fs::path& source, const Compiler& compiler, const fs::path& made) {
  const fs::path folder = source.parent_path();
  const fs::path rule = made.parent_path() / "rule";
  const fs::path linked = made.parent_path() / "linked";
  const auto call = [&](const fs::path& file, const Names& flags, const Names& more) {
    Names words{compiler.program};
    if (file.extension() == ".cu" && !compiler.is_nvcc)
      append(words, {"-x", "c++", file, "-x", "none"});
    else
      words.push_back(file);
    for (const Names& part : {compiler.setting, flags, more, {"-MT", "plugin", "-MF", rule}})
      append(words, part);
    call_compiler(source, words, linked);
    return read_rule(rule, folder);
  };
  Names files = call(source, compiler.flags, {"-Xlinker", "--trace", "-MD", "-o", made});
  // The rule leaves out what is only linked.
  for (const fs::path file : split(read_bytes(linked), '\n'))
    if (file.extension() == ".a") append_new(files, {folder / file});
  Names options;
  Names sources{source};
  for (const std::string& flag : compiler.flags) {
    (is_source(flag) ? sources : options).push_back(flag);
    if (!flag.starts_with('-') && fs::is_regular_file(folder / flag))
      append_new(files, {folder / flag});
  }
  // Each source has written its rule over the last one's.
  for (std::size_t index = 0; sources.size() > 1 && index < sources.size(); ++index)
    append_new(files, call(sources[index], options, {"-M"}));
  return files;
}

Built build(const fs::path& source, const Compiler& compiler, const Shelf& shelf) {
  remove_unused(shelf.folder().parent_path());
  const fs::path work = make_unique_folder(shelf.folder());
  const fs::path made = work / (source.stem().string() + ".so");
  const auto began = fs::file_time_type::clock::now();
  Built built{made, make_library(source, for_known_cards(compiler), made),
              header_folders(compiler, source)};
  const fs::path library = shelf.place_for(built.files);
  for (const std::string& file : built.files) {
    const auto written = fs::last_write_time(file);
    if (written >= began && written <= fs::file_time_type::clock::now()) return built;
  }
  std::error_code is_there_already;  // From another process, or before an edit that was undone.
  fs::rename(work, library.parent_path(), is_there_already);
  if (!is_there_already) built.library = library;
  shelf.remember(built);
  return built;
}

}  // namespace

LibraryInfo compile_plugin(const Context& context, const fs::path& source) try {
  if (cache_folder("plugins").empty())
    fail<UsageError>("compiling {} needs a cache: set HOME or XDG_CACHE_HOME", source.string());
  const fs::path whole = fs::absolute(source);
  const Compiler compiler = choose_compiler(context, source);
  const Shelf shelf(whole, compiler);
  std::optional<Built> built = shelf.find();
  if (!built) {
    context.notice("compiling " + source.string());
    built = build(whole, compiler, shelf);
  }
  return {built->library, "", join(compiler.flags, " "),
          users_own(context, whole, compiler, built->header_folders, built->files)};
} catch (const fs::filesystem_error& error) {
  fail<UsageError>("cannot keep the compiled {} in {}: {}; XDG_CACHE_HOME names another place",
                   source.string(), error.path1().string(), error.code().message());
}

}  // namespace assay::host
