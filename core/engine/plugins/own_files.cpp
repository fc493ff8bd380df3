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
bool is_compilers_archive(const fs::path& file, const Paths& header_folders) {
  for (const fs::path& headers : header_folders)
    for (const char* beside : {"..", "../lib", "../lib64"})
      if (file.extension() == ".a" && is_same_file(file.parent_path(), headers / beside))
        return true;
  return false;
}

}  // namespace

Names users_own(const Context& context, const fs::path& source, const Compiler& compiler,
                Names files) {
  const fs::path tools = fs::canonical(compiler.program).parent_path().parent_path();
  Paths usual{"/usr/include", "/usr/lib", "/usr/lib64", "/usr/local/include",
              context.prefix() / "include"};
  for (const char* part : {"include", "lib", "targets"}) usual.push_back(tools / part);
  leave_out_within(usual, files);
  std::erase_if(files, [&](const std::string& file) {
    return is_same_file(file, source) || is_same_file(file, source.parent_path() / compiler.host);
  });
  if (!files.empty()) {  // Only then is it worth starting the compiler.
    const Paths folders = header_folders(compiler, source);
    leave_out_within(folders, files);
    std::erase_if(files, [&](const fs::path& file) { return is_compilers_archive(file, folders); });
  }
  Names own{source};
  append_new(own, files);
  return own;
}

}  // namespace assay::host
