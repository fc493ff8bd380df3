#include "engine/plugins/compiler.hpp"

#include "common/compilers.hpp"

#include <fstream>

namespace assay::host {
namespace {

// What -arch=native depends on. Asking CUDA would take longer than a whole cached start.
std::string cards_here() {
  std::string cards;
  std::error_code absent;
  for (const fs::path& card : fs::directory_iterator("/proc/driver/nvidia/gpus", absent)) {
    std::string model;
    std::getline(std::ifstream(card / "information"), model);
    cards += model;
  }
  if (cards.empty()) std::getline(std::ifstream("/proc/sys/kernel/hostname"), cards);
  return cards + environment("CUDA_VISIBLE_DEVICES");
}

// The linker drops those that the plugin does not use.
Names toolkit_libraries(const fs::path& nvcc) {
  Names words;
  const fs::path toolkit = cuda_toolkit_folder(nvcc);
  for (const fs::path& folder : {toolkit / "lib64", toolkit / "lib"}) {
    if (!fs::exists(folder / "libcudart_static.a")) continue;
    append(words, {"-Xlinker", "-rpath=" + folder.string()});
    for (const std::string library :
         {"cublas", "cublasLt", "cufft", "curand", "cusolver", "cusparse", "nvrtc"})
      if (fs::exists(folder / ("lib" + library + ".so"))) words.push_back("-l" + library);
    if (fs::exists(folder / "stubs/libcuda.so"))
      append(words, {"-L" + (folder / "stubs").string(), "-lcuda"});
    break;
  }
  return words;
}

std::string host_compiler_in(const Names& flags) {
  std::string host;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    for (const std::string option : {"-ccbin", "--compiler-bindir"}) {
      if (*flag == option && flag + 1 != flags.end()) host = flag[1];
      if (flag->starts_with(option + '=')) host = flag->substr(option.size() + 1);
    }
  }
  return host;
}

Compiler cuda_compiler(const fs::path& nvcc, const Names& given) {
  Compiler compiler{nvcc,
                    {"-std=c++20", "-O3", "-DNDEBUG", "-lineinfo"},
                    {"-DASSAY_WITH_CUDA", "-Xcompiler=-fPIC,-fvisibility=hidden,-fopenmp",
                     "-Xlinker=--as-needed,-z,defs"},
                    cards_here(),
                    true,
                    host_compiler_in(given)};
  // nvcc warns of an option that is given twice.
  const auto is_given = [&](std::string_view start) {
    return std::ranges::any_of(given,
                               [&](const std::string& flag) { return flag.starts_with(start); });
  };
  std::erase_if(compiler.flags, [&](const std::string& flag) {
    return (flag == "-O3" && is_given("-O")) || (flag == "-std=c++20" && is_given("-std"));
  });
  const bool has_driver = fs::exists("/dev/nvidiactl") || fs::exists("/dev/dxg");
  if (std::ranges::none_of(Names{"-arch", "-gencode", "--gpu-architecture", "--generate-code"},
                           is_given))
    compiler.flags.emplace_back(has_driver ? "-arch=native" : "-arch=sm_90");
  append(compiler.flags, given);
  append(compiler.setting, toolkit_libraries(nvcc));
  return compiler;
}

Compiler cpp_compiler(const Names& given) {
  Compiler compiler{find_cpp_compiler(),
                    {"-std=c++20", "-O3", "-DNDEBUG"},
                    {"-fPIC", "-fvisibility=hidden", "-fopenmp", "-Wl,--as-needed,-z,defs"},
                    "",
                    false,
                    ""};
  append(compiler.flags, words_of(environment("CXXFLAGS")));
  append(compiler.flags, given);
  return compiler;
}

}  // namespace

Compiler choose_compiler(const Context& context, const fs::path& source) {
  fs::path nvcc;
  Names given = flags_in(source);
  if (source.extension() == ".cu") {
    nvcc = environment("CUDACXX").empty() ? find_cuda_program("nvcc") : named_program("CUDACXX");
    if (nvcc.empty()) {
      context.notice(fmt::format("nvcc was not found, so {} is compiled as C++", source.string()));
      const auto is_for_both = [](const std::string& flag) {
        return contains(Names{"-D", "-I", "-L", "-l"}, flag.substr(0, 2)) && flag != "-lineinfo";
      };
      std::erase_if(given, std::not_fn(is_for_both));
    } else {
      const Names first = words_of(environment("CUDAFLAGS"));
      given.insert(given.begin(), first.begin(), first.end());
    }
  }
  Compiler compiler = nvcc.empty() ? cpp_compiler(given) : cuda_compiler(nvcc, given);
  compiler.program = fs::absolute(compiler.program);
  append(compiler.setting, {"-shared", "-I" + (context.prefix() / "include").string()});
  compiler.identity += compiler_identity(compiler.program, compiler.flags);
  return compiler;
}

Names header_folders(const Compiler& compiler, const fs::path& source) {
  // From the source's folder, as when compiling.
  Names words{"env", "-C", source.parent_path(), "-u", "CPATH", "-u", "CPLUS_INCLUDE_PATH"};
  append(words, {compiler.program, "-E", "-x", "c++", "/dev/null"});
  words.emplace_back(compiler.is_nvcc ? "-Xcompiler=-v" : "-v");
  // The other flags could name folders of the user's.
  if (!compiler.host.empty()) append(words, {"-ccbin", compiler.host});
  Names folders;
  std::error_code is_prose;
  for (const std::string& line : run_shell(shell_command(words) + " 2>&1").lines)
    if (fs::is_directory(line, is_prose)) folders.push_back(line);
  return folders;
}

Compiler for_known_cards(Compiler compiler) {
  const std::string native = "-arch=native";
  const std::string trial =
      shell_command({compiler.program, native, "--dryrun", "-x", "cu", "-c", "/dev/null"});
  if (contains(compiler.flags, native) && run_shell(trial + " 2>&1").status != 0)
    std::erase(compiler.flags, native);
  return compiler;
}

}  // namespace assay::host
