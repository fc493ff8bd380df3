// Names that belong to the host. The lists are closed: whatever the host adds later starts with
// reserved_prefix, so that no plugin that loads today is ever refused.
#pragma once

#include <array>
#include <string_view>

namespace assay::host {

inline constexpr std::string_view reserved_prefix = "run_";

inline constexpr auto command_names = std::to_array<std::string_view>(
    {"check", "compare", "list", "merge", "new", "report", "show", "submit", "tool"});

inline constexpr auto tool_flag_names =
    std::to_array<std::string_view>({"device", "help", "plugin_dir", "seed"});

// clang-format off
inline constexpr auto case_column_names = std::to_array<std::string_view>({
    "case", "plugin", "variant", "device", "seed", "cache", "ignored", "status", "message",
    "samples", "stopped_by", "median_s", "mean_s", "stddev_s", "min_s", "ci_low_s", "ci_high_s",
    "speedup", "upload_s", "download_s", "items_per_s", "bytes_per_s", "peak_host_bytes",
    "peak_device_bytes", "machine"});

// The host's other columns, but for those that PluginInfo::measured lists.
inline constexpr auto run_column_names = std::to_array<std::string_view>({
    "run_key", "run_chosen", "run_unset", "run_group", "run_input_files", "run_bandwidth_share",
    "run_compute_share", "run_roof_share", "run_upper_bound", "run_resolution_s",
    "run_against_status", "run_against_s", "run_against_machine", "run_ratio", "run_ratio_low",
    "run_ratio_high", "run_verdict"});

// Those that a search adds.
inline constexpr auto search_column_names = std::to_array<std::string_view>({
    "run_best", "run_choice", "run_score", "run_search_s", "run_playoff", "run_problem"});
// clang-format on

inline constexpr auto sample_column_names =
    std::to_array<std::string_view>({"case", "sample", "time_s"});

inline bool is_cuda_variant(std::string_view name) {
  return name.starts_with("cuda.");
}

}  // namespace assay::host
