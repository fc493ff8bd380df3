#include "kernels/compile_kernel.hpp"

#include "common/checksum.hpp"
#include "common/compilers.hpp"
#include "common/system.hpp"
#include "kernels/nvrtc.hpp"
#include "kernels/sources.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <fstream>
#include <mutex>
#include <sstream>

namespace assay::host {
namespace {

struct Recipe {
  explicit Recipe(const KernelJob& job)
      : source(job.source),
        on_gpu(!job.capability.empty()),
        text(fmt::format("#define ASSAY_KERNEL 1\n{}#include \"{}\"\n", job.macros, job.source)) {
    const Names given = kernel_flags(source, on_gpu);
    const auto add_unless_given = [&](const std::string& flag, const Names& starts) {
      for (const std::string& word : given)
        for (const std::string& start : starts)
          if (word.starts_with(start)) return;
      flags.push_back(flag);
    };
    add_unless_given("-std=c++20", {"-std", "--std"});
    if (on_gpu) {
      // It is for this card alone, so it may use what only this architecture has.
      const std::string number = replace_all(job.capability, ".", "");
      add_unless_given(fmt::format("-arch=sm_{}{}", number, std::stoi(number) >= 90 ? "a" : ""),
                       {"-arch", "--gpu-architecture"});
      append(flags, {"-DNDEBUG", "-lineinfo", "-default-device"});
      compiler = nvrtc_path();
    } else {
      append(flags, {"-O3", "-DNDEBUG", "-march=native", "-fopenmp", "-fPIC", "-shared",
                     "-Wl,--as-needed,-z,defs"});
      compiler = find_cpp_compiler();
    }
    append(flags, given);
    tools = on_gpu ? fmt::to_string(stamp_of(compiler)) : compiler_identity(compiler, flags);
  }

  // In the cache, without an ending.
  fs::path place() const {
    Names parts{text, join(flags), tools};
    for (const std::string& file : kernel_files(source, on_gpu))
      parts.push_back(file_checksum(file));
    return cache_folder("kernels") / split(text_checksum(join(parts, "\n")), ':')[1];
  }

  fs::path source;
  bool on_gpu;
  std::string text;
  Names flags;
  fs::path compiler;
  std::string tools;
};

void write_bytes(const fs::path& file, const std::string& bytes) {
  if (std::ofstream(file, std::ios::binary) << bytes << std::flush) return;
  throw fs::filesystem_error("", file, {errno, std::generic_category()});
}

// Leaves the file "kernel" if it succeeds, and "log" in any case.
void build_in(const fs::path& folder, const Recipe& recipe) {
  if (recipe.on_gpu) {
    const Cubin cubin = compile_cubin(recipe.text, recipe.flags);
    write_bytes(folder / "log", cubin.log);
    if (!cubin.bytes.empty()) write_bytes(folder / "kernel", cubin.bytes);
    return;
  }
  write_bytes(folder / "constants.cpp", recipe.text);
  Names words{recipe.compiler, folder / "constants.cpp", "-o", folder / "kernel"};
  append(words, recipe.flags);
  // Otherwise GCC has all kernels in a process share the static data of templates. Clang does not,
  // and refuses the flag.
  static const bool has_flag =
      run_shell(shell_quoted(recipe.compiler) + " -fno-gnu-unique -E -x c++ - 2>&1").status == 0;
  if (has_flag) words.emplace_back("-fno-gnu-unique");
  run_shell(fmt::format("cd {} && LC_ALL=C {} >{} 2>&1", shell_quoted(recipe.source.parent_path()),
                        shell_command(words), shell_quoted(folder / "log")));
}

std::string first_error(const std::string& log, const fs::path& source) {
  const Names lines = split(replace_all(log, (source.parent_path() / "").string(), ""), '\n');
  for (const char* sign : {"undefined reference", "error:", "error "})
    for (const std::string& line : lines)
      if (line.find(sign) != std::string::npos) return trim(line);
  return lines.empty() ? "" : trim(lines[0]);
}

// ptxas says "Used 64 registers, 8192 bytes smem" and "0 bytes spill stores".
KernelResources resources_in(const std::string& log) {
  KernelResources most{0, 0, 0};
  for (const std::string& part :
       split(replace_all(replace_all(log, "\n", ","), "Used", ","), ',')) {
    double count = 0;
    std::string unit;
    std::getline(std::istringstream(part) >> count >> std::ws, unit);
    if (unit == "registers") most.registers = std::max(most.registers, count);
    if (unit == "bytes spill stores") most.spill_bytes = std::max(most.spill_bytes, count);
    if (unit == "bytes smem") most.shared_bytes = std::max(most.shared_bytes, count);
  }
  return most;
}

void build(const Recipe& recipe, const fs::path& place) {
  static std::once_flag tidied;
  std::call_once(tidied, remove_unused_folders, place.parent_path());
  const fs::path work = make_unique_folder(place.parent_path());
  build_in(work, recipe);
  const std::string log = valid_utf8(read_bytes(work / "log"));
  const bool is_made = fs::exists(work / "kernel");
  const bool has_changed = recipe.place() != place;
  std::error_code another_was_first;
  if (is_made && !has_changed) fs::rename(work, place, another_was_first);
  fs::remove_all(work);
  const std::string name = recipe.source.filename();
  if (has_changed) fail("{} was changed while it was being compiled", name);
  if (!is_made)
    throw CompileError(name + " did not compile: " + first_error(log, recipe.source), log);
}

}  // namespace

CompiledKernel compile_kernel(const KernelJob& job) try {
  if (cache_folder("kernels").empty())
    fail("compiling a kernel needs a cache: set HOME or XDG_CACHE_HOME");
  const Recipe recipe(job);
  const fs::path place = recipe.place();
  const bool is_there = fs::exists(place);
  if (!is_there || !fs::exists(place / "kernel") || !fs::exists(place / "log")) {
    if (is_there) fs::remove_all(place);  // Someone has deleted a part of it.
    build(recipe, place);
  }
  std::error_code read_only;
  fs::last_write_time(place, fs::file_time_type::clock::now(), read_only);
  return {place / "kernel",
          recipe.on_gpu ? resources_in(read_bytes(place / "log")) : KernelResources{}};
} catch (const fs::filesystem_error& error) {
  fail("cannot keep a compiled kernel in {}: {}; XDG_CACHE_HOME names another place",
       error.path1().string(), error.code().message());
}

}  // namespace assay::host
