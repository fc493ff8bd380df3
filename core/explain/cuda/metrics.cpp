#include "explain/cuda/metrics.hpp"

#include "explain/cuda/cupti.hpp"

#include <cupti_profiler_host.h>

namespace assay::host {

std::vector<const char*> pointers_to_metrics(const Names& metrics) {
  std::vector<const char*> pointers;
  for (const std::string& metric : metrics) pointers.push_back(metric.c_str());
  return pointers;
}

ChipMetrics::ChipMetrics(const std::string& chip, std::vector<std::uint8_t> available)
    : available_(std::move(available)) {
  auto start = ASSAY_CUPTI_PARAMETERS(Profiler_Host_Initialize);
  start.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
  start.pChipName = chip.c_str();
  start.pCounterAvailabilityImage = available_.empty() ? nullptr : available_.data();
  const auto release = ASSAY_CUPTI_FUNCTION(cuptiProfilerHostDeinitialize);
  ASSAY_CUPTI(cuptiProfilerHostInitialize, &start);
  host_ = {start.pHostObject, [release](CUpti_Profiler_Host_Object* host) {
             auto end = ASSAY_CUPTI_PARAMETERS(Profiler_Host_Deinitialize);
             end.pHostObject = host;
             release(&end);
           }};
  for (int type = 0; type < CUPTI_METRIC_TYPE__COUNT; ++type) {
    auto list = ASSAY_CUPTI_PARAMETERS(Profiler_Host_GetBaseMetrics);
    list.pHostObject = host_.get();
    list.metricType = static_cast<CUpti_MetricType>(type);
    ASSAY_CUPTI(cuptiProfilerHostGetBaseMetrics, &list);
    for (const char* name : std::span(list.ppMetricNames, list.numMetrics)) types_[name] = type;
  }
}

// Trying to add an unknown one would spoil the whole configuration.
std::string ChipMetrics::objection_to(const std::string& metric) const {
  const std::string stem = metric.substr(0, metric.find('.'));
  const auto found = types_.find(stem);
  if (found == types_.end())
    return fmt::format("this card has no metric {}; `ncu --query-metrics` lists them", stem);
  auto list = ASSAY_CUPTI_PARAMETERS(Profiler_Host_GetSubMetrics);
  list.pHostObject = host_.get();
  list.metricType = static_cast<CUpti_MetricType>(found->second);
  list.pMetricName = stem.c_str();
  ASSAY_CUPTI(cuptiProfilerHostGetSubMetrics, &list);
  const Names suffixes(list.ppSubMetrics, list.ppSubMetrics + list.numOfSubmetrics);
  if (contains(suffixes, metric.substr(stem.size()))) return {};
  return fmt::format("{} needs a suffix that it has, such as {}", stem,
                     contains(suffixes, ".sum") ? ".sum" : suffixes.at(0));
}

std::string ChipMetrics::units_of(const std::string& metric) const {
  auto about = ASSAY_CUPTI_PARAMETERS(Profiler_Host_GetMetricProperties);
  about.pHostObject = host_.get();
  about.pMetricName = metric.c_str();
  ASSAY_CUPTI(cuptiProfilerHostGetMetricProperties, &about);
  const std::string units = about.pDimUnit != nullptr ? about.pDimUnit : "";
  const std::map<std::string, std::string> ours{
      {"byte", "B"}, {"byte/second", "B/s"}, {"nanosecond", "ns"}};
  return ours.contains(units) ? ours.at(units) : units;
}

std::vector<std::uint8_t> ChipMetrics::configure(const Names& metrics) {
  std::vector<const char*> names = pointers_to_metrics(metrics);
  auto add = ASSAY_CUPTI_PARAMETERS(Profiler_Host_ConfigAddMetrics);
  add.pHostObject = host_.get();
  add.ppMetricNames = names.data();
  add.numMetrics = names.size();
  ASSAY_CUPTI(cuptiProfilerHostConfigAddMetrics, &add);
  auto size = ASSAY_CUPTI_PARAMETERS(Profiler_Host_GetConfigImageSize);
  size.pHostObject = host_.get();
  ASSAY_CUPTI(cuptiProfilerHostGetConfigImageSize, &size);
  std::vector<std::uint8_t> image(size.configImageSize);
  auto get = ASSAY_CUPTI_PARAMETERS(Profiler_Host_GetConfigImage);
  get.pHostObject = host_.get();
  get.configImageSize = image.size();
  get.pConfigImage = image.data();
  ASSAY_CUPTI(cuptiProfilerHostGetConfigImage, &get);
  return image;
}

Counts ChipMetrics::evaluate(std::span<const std::uint8_t> data, std::size_t range,
                             const Names& metrics) const {
  std::vector<const char*> names = pointers_to_metrics(metrics);
  std::vector<double> values(names.size());
  auto ask = ASSAY_CUPTI_PARAMETERS(Profiler_Host_EvaluateToGpuValues);
  ask.pHostObject = host_.get();
  ask.pCounterDataImage = data.data();
  ask.counterDataImageSize = data.size();
  ask.rangeIndex = range;
  ask.ppMetricNames = names.data();
  ask.numMetrics = names.size();
  ask.pMetricValues = values.data();
  ASSAY_CUPTI(cuptiProfilerHostEvaluateToGpuValues, &ask);
  Counts counts;
  for (std::size_t index = 0; index < values.size(); ++index)
    counts[metrics[index]] = values[index];
  return counts;
}

}  // namespace assay::host
