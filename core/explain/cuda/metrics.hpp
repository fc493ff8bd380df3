// What CUPTI knows of a chip's metrics. It takes no GPU. All of this throws Unavailable.
#pragma once

#include "explain/gpu_counts.hpp"

#include <memory>
#include <span>

struct CUpti_Profiler_Host_Object;  // NOLINT(readability-identifier-naming)

namespace assay::host {

class ChipMetrics {
 public:
  // `available` says which counters the card may use; empty for all of them.
  explicit ChipMetrics(const std::string& chip, std::vector<std::uint8_t> available = {});

  // Why there is no such metric, or nothing.
  std::string objection_to(const std::string& metric) const;
  std::string units_of(const std::string& metric) const;

  // For the range profiler. Call it once.
  std::vector<std::uint8_t> configure(const Names& metrics);
  Counts evaluate(std::span<const std::uint8_t> data, std::size_t range,
                  const Names& metrics) const;

 private:
  std::vector<std::uint8_t> available_;  // CUPTI keeps pointing into it.
  std::unique_ptr<CUpti_Profiler_Host_Object, std::function<void(CUpti_Profiler_Host_Object*)>>
      host_;
  std::map<std::string, int> types_;  // Of all metrics, without their suffixes.
};

// As CUPTI takes a list of names. It points into them.
std::vector<const char*> pointers_to_metrics(const Names& metrics);

}  // namespace assay::host
