#include "engine/record/tabulate.hpp"

#include "common/build_info.hpp"
#include "common/precisions.hpp"
#include "common/system.hpp"
#include "store/anonymous.hpp"

#include <assay/support/available_memory.hpp>
#include <assay/support/cores.hpp>

#include <sys/utsname.h>

#include <cmath>
#include <numeric>

namespace assay::host {
namespace {

// "-O3 | kernels: -O3 -ffast-math"
std::string on_one_line(const std::string& flags) {
  Names lines;
  for (const std::string& line : split(flags, '\n')) {
    Names words = split(replace_all(line, "SHELL:", ""), ' ');
    std::erase(words, "");
    if (!words.empty()) lines.push_back(join(words, " "));
  }
  return join(lines, " | ");
}

// The largest error, as a multiple of what is allowed: 1% or 2 µs, whichever is more.
double worst_timer_error(const GpuInfo& gpu) {
  double worst = not_a_number;
  for (const auto& [known_s, timed_s] : gpu.timer_readings)
    worst = std::fmax(worst, std::abs(timed_s - known_s) / std::max(2e-6, 0.01 * known_s));
  return worst;
}

}  // namespace

Table describe_machine(const std::vector<LibraryInfo>& libraries, const Names& checksums,
                       const Names& builds, const GpuInfo& gpu, int ordinal) {
  static const int cores = available_cores();  // Before a plugin in this process can hide any.
  const std::size_t rows = libraries.size();
  utsname system{};
  uname(&system);
  Table table;
  const auto text = [&](const char* name, const std::string& value) {
    table.columns.push_back({name, "host", "", Texts(rows, value)});
  };
  const auto integer = [&](const char* name, const char* units, std::int64_t value) {
    table.columns.push_back({name, "host", units, Integers(rows, value)});
  };
  const auto of_library = [&](const char* name, auto cell) {
    Texts cells;
    for (const LibraryInfo& library : libraries) cells.push_back(cell(library));
    table.columns.push_back({name, "host", "", std::move(cells)});
  };
  Integers numbers(rows);
  std::iota(numbers.begin(), numbers.end(), 0);
  table.columns.push_back({"machine", "host", "", std::move(numbers)});
  text("hostname", host_code());
  text("os", fmt::format("{}, {} {} {}", file_entry("/etc/os-release", "PRETTY_NAME", '='),
                         system.sysname, system.release, system.machine));
  text("cpu", file_entry("/proc/cpuinfo", "model name", ':'));
  integer("cores", "", cores);
  integer("default_threads", "", usable_cores());
  integer("memory_bytes", "B",
          static_cast<std::int64_t>(proc_bytes("/proc/meminfo", "MemTotal:", 0)));
  text("gpu", gpu.name);
  integer("gpu_ordinal", "", gpu.name.empty() ? -1 : ordinal);
  text("gpu_capability", gpu.capability);
  integer("gpu_memory_bytes", "B", gpu.memory_bytes);
  text("driver", gpu.driver);
  table.columns.push_back({"gpu_timer_zero_s", "host", "s", Reals(rows, gpu.timer_zero_s)});
  table.columns.push_back({"gpu_timer_error", "host", "", Reals(rows, worst_timer_error(gpu))});
  text("version", build_info::version);
  text("commit", build_info::commit);
  text("runner_compiler", build_info::compiler);
  of_library("compiler", [](auto& library) { return library.compiler; });
  of_library("flags",
             [](auto& library) { return without_own_paths(on_one_line(library.compiler_flags)); });
  of_library("plugin_path",
             [](auto& library) { return fs::path(library.path).filename().string(); });
  table.columns.push_back({"plugin_checksum", "host", "", checksums});
  table.columns.push_back({"build", "host", "", builds});
  for (const bool is_lower_bound : {false, true}) {
    for (const bool on_gpu : {false, true}) {
      table.columns.push_back(
          {bandwidth_column(on_gpu, is_lower_bound), "host", "B/s", Reals(rows, not_a_number)});
    }
  }
  for (const std::string& name : peak_columns())
    table.columns.push_back({name, "host", "1/s", Reals(rows, not_a_number)});
  return table;
}

}  // namespace assay::host
