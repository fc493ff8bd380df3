#include "engine/plugins/own_files.hpp"

#include "engine/plugins/linked.hpp"

namespace assay::host {
namespace {

void leave_out_within(const Paths& folders, Names& files) {
  // By name first, since following the links of a thousand headers takes longer.
  for (const fs::path& folder : folders) {
    const std::string start = folder / "";
    std::erase_if(files, [&](const std::string& file) { return file.starts_with(start); });
  }
  for (const fs::path& folder : folders)
    std::erase_if(files, [&](const std::string& file) { return is_within(file, folder); });
}

// A compiler keeps those next to its headers.
bool is_compilers_archive(const fs::path& file, const Names& header_folders) {
  for (const fs::path headers : header_folders)
    for (const char* beside : {"..", "../lib", "../lib64"})
      if (file.extension() == ".a" && is_same_file(file.parent_path(), headers / beside))
        return true;
  return false;
}

}  // namespace

Names users_own(const Context& context, const fs::path& source, const Compiler& compiler,
                const Names& header_folders, Names files) {
  Paths usual{"/usr/include", "/usr/lib", "/usr/lib64", "/usr/local/include",
              context.prefix() / "include"};
  usual.insert(usual.end(), header_folders.begin(), header_folders.end());
  leave_out_within(usual, files);
  std::erase_if(files, [&](const std::string& file) {
    return is_same_file(file, source) || is_same_file(file, source.parent_path() / compiler.host) ||
           is_compilers_archive(file, header_folders);
  });
  Names own{source};
  append_new(own, files);
  return own;
}

}  // namespace assay::host
