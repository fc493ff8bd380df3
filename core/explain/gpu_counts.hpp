// From the metrics that CUPTI knows to the columns of `counters`.
#pragma once

#include "explain/passes.hpp"

#include <map>

namespace assay::host {

// A part of the GPU that can bound a kernel. Its column is the share of the time that it was in
// use.
struct GpuUnit {
  const char* column;
  const char* metric;
  const char* bound;
  const char* in_words;
};

inline constexpr auto gpu_units = std::to_array<GpuUnit>({
    {"run_dram_use", "dram__throughput", "memory", "memory bandwidth"},
    {"run_l2_use", "lts__throughput", "cache", "L2"},
    {"run_l1_use", "l1tex__throughput", "cache", "L1 and shared memory"},
    {"run_issue_use", "sm__issue_active", "instructions", "instruction issue"},
    {"run_fma_use", "sm__pipe_fma_cycles_active", "arithmetic", "float32 arithmetic"},
    {"run_fp64_use", "sm__pipe_fp64_cycles_active", "arithmetic", "float64 arithmetic"},
    {"run_tensor_use", "sm__pipe_tensor_cycles_active", "arithmetic", "the tensor cores"},
    {"run_alu_use", "sm__pipe_alu_cycles_active", "arithmetic", "integer and logic instructions"},
    {"run_special_use", "sm__inst_executed_pipe_xu", "arithmetic",
     "special functions and conversions"},
    {"run_load_store_use", "sm__inst_executed_pipe_lsu", "instructions",
     "load and store instructions"},
});

// What a warp waits for, for each of the reasons that Nsight Compute also shows.
std::string_view stall_in_words(std::string_view reason);

// With their suffixes. No card has all of them.
Names usual_gpu_metrics();

using Counts = std::map<std::string, double, std::less<>>;

double seconds_counted(const Counts& counts);

// Shares are of the `seconds` given, since a whole run takes longer while it is counted.
void note_counts(const Counts& counts, double seconds, double most_bytes_per_s,
                 NamedValues& values);

}  // namespace assay::host
