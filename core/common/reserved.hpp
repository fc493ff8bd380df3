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
    "peak_device_bytes", "machine",
    "run_operations_per_s", "run_bandwidth_share", "run_sm_clock_hz", "run_memory_clock_hz",
    "run_throttled_by", "run_other_processes", "run_chosen", "run_group", "run_inputs", "run_input_files",
    "run_threads", "run_load", "run_disturbed", "run_disturbed_by", "run_upper_bound",
    "run_resolution_s", "run_drift", "run_unset"});

// Only in the results of --against.
inline constexpr auto comparison_column_names = std::to_array<std::string_view>({
    "run_against_status", "run_against_s", "run_against_machine", "run_ratio", "run_ratio_low",
    "run_ratio_high", "run_verdict"});
// clang-format on

inline constexpr auto sample_column_names =
    std::to_array<std::string_view>({"case", "sample", "time_s"});

}  // namespace assay::host
