#include "results/machine.hpp"

#include "common/build_info.hpp"

#include <assay/support/cores.hpp>
#include <assay/support/host_buffer.hpp>

#include <sys/utsname.h>
#include <boost/crc.hpp>

#include <array>
#include <filesystem>
#include <fstream>

namespace assay::host {
namespace {

// The value of the first "key : value" or KEY="value" line of a file.
std::string file_entry(const char* path, std::string_view key, char separator) {
  std::ifstream lines(path);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(key)) continue;
    std::erase(line, '"');
    return trim(line.substr(line.find(separator) + 1));
  }
  return {};
}

std::string checksum(const std::string& path) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true> crc;  // CRC-64/XZ
  std::ifstream file(path, std::ios::binary);
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    crc.process_bytes(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file.eof()) fail("cannot read {}", path);
  return fmt::format("crc64:{:016x}", crc.checksum());
}

}  // namespace

Table describe_machine(const PluginInfo& plugin, const GpuInfo& gpu) {
  utsname system{};
  uname(&system);
  Table table;
  const auto text = [&](const char* name, const std::string& value) {
    table.columns.push_back({name, "host", "", Texts{value}});
  };
  const auto integer = [&](const char* name, const char* units, std::int64_t value) {
    table.columns.push_back({name, "host", units, Integers{value}});
  };
  integer("machine", "", 0);
  text("hostname", system.nodename);
  text("os", fmt::format("{}, {} {} {}", file_entry("/etc/os-release", "PRETTY_NAME", '='),
                         system.sysname, system.release, system.machine));
  text("cpu", file_entry("/proc/cpuinfo", "model name", ':'));
  integer("cores", "", usable_cores());
  integer("memory_bytes", "B",
          static_cast<std::int64_t>(proc_bytes("/proc/meminfo", "MemTotal:", 0)));
  text("gpu", gpu.name);
  text("gpu_capability", gpu.capability);
  integer("gpu_memory_bytes", "B", gpu.memory_bytes);
  text("driver", gpu.driver);
  text("version", build_info::version);
  text("commit", build_info::commit);
  text("runner_compiler", build_info::compiler);
  text("compiler", plugin.compiler);
  text("flags", plugin.compiler_flags);
  text("plugin_path", std::filesystem::absolute(plugin.path).string());
  text("plugin_checksum", checksum(plugin.path));
  return table;
}

}  // namespace assay::host
