// The probe `counters` on a GPU, through CUPTI's range profiler. The card counts only a few things
// at a time, so each pass is a whole run, with its own reset, cache and proof.
#include "explain/cuda/cupti.hpp"
#include "explain/cuda/metrics.hpp"

#include <assay/support/cuda.hpp>

#include <cuda.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

namespace assay::host {
namespace {

CUcontext current_context() {
  void* ask = nullptr;
  check_cuda(
      cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", &ask, CUDART_VERSION, cudaEnableDefault),
      "asking the driver");
  CUcontext context = nullptr;
  reinterpret_cast<decltype(&cuCtxGetCurrent)>(ask)(&context);
  return context;
}

ChipMetrics metrics_of_card() {
  auto start = ASSAY_CUPTI_PARAMETERS(Profiler_Initialize);
  ASSAY_CUPTI(cuptiProfilerInitialize, &start);
  int device = 0;
  check_cuda(cudaGetDevice(&device), "cudaGetDevice");
  auto chip = ASSAY_CUPTI_PARAMETERS(Device_GetChipName);
  chip.deviceIndex = device;
  ASSAY_CUPTI(cuptiDeviceGetChipName, &chip);
  auto ask = ASSAY_CUPTI_PARAMETERS(Profiler_GetCounterAvailability);
  ask.ctx = current_context();
  ASSAY_CUPTI(cuptiProfilerGetCounterAvailability, &ask);  // For the size.
  std::vector<std::uint8_t> available(ask.counterAvailabilityImageSize);
  ask.pCounterAvailabilityImage = available.data();
  ASSAY_CUPTI(cuptiProfilerGetCounterAvailability, &ask);
  return ChipMetrics(chip.pChipName, std::move(available));
}

// Counts a whole run as one range, or each of its kernels as one.
class RangeProfiler {
 public:
  RangeProfiler(const std::vector<std::uint8_t>& configuration, const Names& metrics,
                CUpti_ProfilerRange kind, std::size_t most_ranges)
      : is_whole_(kind == CUPTI_UserRange) {
    auto enable = ASSAY_CUPTI_PARAMETERS(RangeProfiler_Enable);
    enable.ctx = current_context();
    const auto disable = ASSAY_CUPTI_FUNCTION(cuptiRangeProfilerDisable);
    ASSAY_CUPTI(cuptiRangeProfilerEnable, &enable);
    profiler_.reset(enable.pRangeProfilerObject, [disable](CUpti_RangeProfiler_Object* profiler) {
      auto end = ASSAY_CUPTI_PARAMETERS(RangeProfiler_Disable);
      end.pRangeProfilerObject = profiler;
      disable(&end);
    });
    make_room(metrics, most_ranges);
    auto set = own(ASSAY_CUPTI_PARAMETERS(RangeProfiler_SetConfig));
    set.configSize = configuration.size();
    set.pConfig = configuration.data();
    set.counterDataImageSize = data_.size();
    set.pCounterDataImage = data_.data();
    set.range = kind;
    set.replayMode = CUPTI_UserReplay;
    set.maxRangesPerPass = most_ranges;
    set.numNestingLevels = set.minNestingLevel = set.targetNestingLevel = 1;
    ASSAY_CUPTI(cuptiRangeProfilerSetConfig, &set);
  }

  // Returns how many ranges there are in data().
  std::size_t count(Subject& subject) {
    while (!is_done_) subject.watch([&] { begin(); }, [&] { end(); }, false);
    auto decode = own(ASSAY_CUPTI_PARAMETERS(RangeProfiler_DecodeData));
    ASSAY_CUPTI(cuptiRangeProfilerDecodeData, &decode);
    auto about = ASSAY_CUPTI_PARAMETERS(RangeProfiler_GetCounterDataInfo);
    about.pCounterDataImage = data_.data();
    about.counterDataImageSize = data_.size();
    ASSAY_CUPTI(cuptiRangeProfilerGetCounterDataInfo, &about);
    return decode.numOfRangeDropped == 0 ? about.numTotalRanges : 0;
  }

  std::span<const std::uint8_t> data() const { return data_; }

 private:
  template <class Parameters>
  Parameters own(Parameters parameters) const {
    parameters.pRangeProfilerObject = profiler_.get();
    return parameters;
  }

  void make_room(const Names& metrics, std::size_t ranges) {
    std::vector<const char*> names = pointers_to_metrics(metrics);
    auto size = own(ASSAY_CUPTI_PARAMETERS(RangeProfiler_GetCounterDataSize));
    size.pMetricNames = names.data();
    size.numMetrics = names.size();
    size.maxNumOfRanges = size.maxNumRangeTreeNodes = ranges;
    ASSAY_CUPTI(cuptiRangeProfilerGetCounterDataSize, &size);
    data_.resize(size.counterDataSize);
    auto clear = own(ASSAY_CUPTI_PARAMETERS(RangeProfiler_CounterDataImage_Initialize));
    clear.counterDataSize = data_.size();
    clear.pCounterData = data_.data();
    ASSAY_CUPTI(cuptiRangeProfilerCounterDataImageInitialize, &clear);
  }

  void begin() {
    check_cuda(cudaDeviceSynchronize(), "work on the GPU");
    auto start = own(ASSAY_CUPTI_PARAMETERS(RangeProfiler_Start));
    ASSAY_CUPTI(cuptiRangeProfilerStart, &start);
    auto push = own(ASSAY_CUPTI_PARAMETERS(RangeProfiler_PushRange));
    push.pRangeName = "run";
    if (is_whole_) ASSAY_CUPTI(cuptiRangeProfilerPushRange, &push);
  }

  void end() {
    check_cuda(cudaDeviceSynchronize(), "work on the GPU");
    auto pop = own(ASSAY_CUPTI_PARAMETERS(RangeProfiler_PopRange));
    if (is_whole_) ASSAY_CUPTI(cuptiRangeProfilerPopRange, &pop);
    auto stop = own(ASSAY_CUPTI_PARAMETERS(RangeProfiler_Stop));
    ASSAY_CUPTI(cuptiRangeProfilerStop, &stop);
    is_done_ = stop.isAllPassSubmitted != 0;
  }

  bool is_whole_;
  bool is_done_ = false;
  std::vector<std::uint8_t> data_;
  std::shared_ptr<CUpti_RangeProfiler_Object> profiler_;
};

}  // namespace

void count_on_gpu(Subject& subject, const RunCase& request, Findings& findings) {
  Names asked = request.measure.counters;
  std::erase_if(asked, std::not_fn(is_gpu_counter));
  std::vector<NamedValue> blanks = gpu_counter_values();
  for (const std::string& name : asked) findings.values.all.push_back({counter_column(name), ""});
  require_no_other_profiler(subject);
  ChipMetrics chip = metrics_of_card();
  std::erase_if(asked, [&](const std::string& name) {
    const std::string objection = chip.objection_to(name);
    if (!objection.empty()) findings.missing.push_back(objection);
    return !objection.empty();
  });
  for (const std::string& name : asked) {
    blanks.push_back({counter_column(name), chip.units_of(name)});
    *find_named(findings.values.all, blanks.back().name) = blanks.back();
  }
  Names metrics = usual_gpu_metrics();
  std::erase_if(metrics, [&](const std::string& name) { return !chip.objection_to(name).empty(); });
  append_new(metrics, asked);
  const std::vector<std::uint8_t> configuration = chip.configure(metrics);

  const auto note = [&](const Counts& counts, double seconds, NamedValues& values) {
    note_counts(counts, seconds, request.timed.most_bytes_per_s, values);
    for (const std::string& name : asked) values.set(counter_column(name), counts.at(name));
  };
  std::optional<RangeProfiler> profiler(std::in_place, configuration, metrics, CUPTI_UserRange, 1);
  if (profiler->count(subject) != 1) throw Unavailable("CUPTI counted nothing");
  note(chip.evaluate(profiler->data(), 0, metrics), request.timed.median_s, findings.values);

  std::vector<Activity*> kernels;
  for (Activity& activity : findings.activities)
    if (activity.is_kernel()) kernels.push_back(&activity);
  constexpr std::size_t most_kernels = 256;
  if (!findings.has_kernels_in_turn || kernels.empty() || kernels.size() > most_kernels) return;
  profiler.emplace(configuration, metrics, CUPTI_AutoRange, kernels.size() + 1);
  if (profiler->count(subject) != kernels.size()) return;  // Its launches differ from run to run.
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    kernels[index]->counters.all = blanks;
    const Counts counts = chip.evaluate(profiler->data(), index, metrics);
    note(counts, seconds_counted(counts), kernels[index]->counters);
  }
}

}  // namespace assay::host
