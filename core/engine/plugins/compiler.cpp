#include "engine/plugins/compiler.hpp"

#include "common/checksum.hpp"

#include <fmt/ranges.h>
#include <wordexp.h>

#include <fstream>

namespace assay::host {
namespace {

// As a shell splits them, but nothing is run.
Names words_of(const std::string& text) {
  wordexp_t expanded{};
  if (wordexp(text.c_str(), &expanded, WRDE_NOCMD) != 0)
    fail<UsageError>("cannot read the flags {}: quote them as for a shell", text);
  Names words(expanded.we_wordv, expanded.we_wordv + expanded.we_wordc);
  wordfree(&expanded);
  return words;
}

// From its lines of the form "// assay: -march=native".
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
  for (const char* name : {"lib64", "lib"}) {
    const fs::path folder = fs::canonical(nvcc).parent_path().parent_path() / name;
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

Compiler cuda_compiler(const fs::path& nvcc, const Names& given) {
  Compiler compiler{nvcc,
                    {"-std=c++20", "-O3", "-DNDEBUG", "-lineinfo"},
                    {"-DASSAY_WITH_CUDA", "-Xcompiler=-fPIC,-fvisibility=hidden,-fopenmp",
                     "-Xlinker=--as-needed,-z,defs"},
                    cards_here()};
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

fs::path named_program(const char* variable) {
  fs::path program = find_program(environment(variable));
  if (program.empty())
    fail<UsageError>("{} names {}, which is no program", variable, environment(variable));
  return program;
}

Compiler cpp_compiler(const Names& given) {
  const fs::path program = environment("CXX").empty() ? find_program("c++") : named_program("CXX");
  if (program.empty())
    fail<UsageError>("there is no C++ compiler: install g++, or name one in CXX");
  Compiler compiler{program,
                    {"-std=c++20", "-O3", "-DNDEBUG"},
                    {"-fPIC", "-fvisibility=hidden", "-fopenmp", "-Wl,--as-needed,-z,defs"},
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
  for (const fs::path& program : {compiler.program, find_program("gcc")})
    compiler.identity += fmt::format("\n{} {}", program.string(), stamp_of(program));
  if (join(compiler.flags).find("=native") != std::string::npos)
    compiler.identity += file_entry("/proc/cpuinfo", "flags", ':');
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "NVCC_CCBIN",
                               "NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS"})
    compiler.identity += '\n' + environment(variable);
  return compiler;
}

}  // namespace assay::host
