// The probe `kernels`, through CUPTI's activity records.
#include "explain/cuda/cupti.hpp"
#include "explain/trace.hpp"

#include <assay/support/cuda.hpp>

#include <cuda_occupancy.h>
#include <cupti_activity.h>

#include <mutex>

namespace assay::host {
namespace {

constexpr std::array traced_kinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                  CUPTI_ACTIVITY_KIND_MEMSET};

// CUPTI hands records over from a thread of its own, to a function without a context.
struct Inbox {
  std::mutex lock;
  cudaDeviceProp card{};
  std::vector<Traced> trace;
};

Inbox& inbox() {
  static auto* const only = new Inbox;  // That thread may outlive the statics.
  return *only;
}

// The share of a multiprocessor's warps that its blocks can fill.
double occupancy_of(const CUpti_ActivityKernel9& kernel, const cudaDeviceProp& card) {
  const cudaOccDeviceProp properties(card);
  cudaOccFuncAttributes attributes;
  attributes.maxThreadsPerBlock = card.maxThreadsPerBlock;
  attributes.numRegs = kernel.registersPerThread;
  attributes.sharedSizeBytes = kernel.staticSharedMemory;
  attributes.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  attributes.maxDynamicSharedSizeBytes = kernel.dynamicSharedMemory;
  attributes.numBlockBarriers = 1;
  cudaOccDeviceState state;
  if (kernel.isSharedMemoryCarveoutRequested != 0)
    state.carveoutConfig = kernel.sharedMemoryCarveoutRequested;
  const int threads = kernel.blockX * kernel.blockY * kernel.blockZ;
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &attributes, &state, threads,
                                              kernel.dynamicSharedMemory) != CUDA_OCC_SUCCESS)
    return not_a_number;
  const int warps = (threads + card.warpSize - 1) / card.warpSize;
  return 1.0 * result.activeBlocksPerMultiprocessor * warps * card.warpSize /
         card.maxThreadsPerMultiProcessor;
}

template <class Record>
Traced traced_from(const Record& record, const char* kind) {
  Traced traced{{}, record.start, record.end, record.correlationId, record.graphId != 0};
  traced.activity.kind = kind;
  traced.activity.stream = record.streamId;
  if constexpr (requires { record.bytes; })
    traced.activity.bytes = static_cast<std::int64_t>(record.bytes);
  return traced;
}

// Later versions of these records only add to their ends.
Traced read_record(const CUpti_Activity& record, const cudaDeviceProp& card) {
  if (record.kind == CUPTI_ACTIVITY_KIND_MEMSET)
    return traced_from(reinterpret_cast<const CUpti_ActivityMemset4&>(record), "fill");
  if (record.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const auto& copy = reinterpret_cast<const CUpti_ActivityMemcpy6&>(record);
    return traced_from(copy, copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD   ? "upload"
                             : copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ? "download"
                                                                                : "copy");
  }
  const auto& kernel = reinterpret_cast<const CUpti_ActivityKernel9&>(record);
  Traced traced = traced_from(kernel, "kernel");
  traced.activity.signature = kernel.name != nullptr ? kernel.name : "";
  traced.activity.shape = {kernel.gridX,
                           kernel.gridY,
                           kernel.gridZ,
                           kernel.blockX,
                           kernel.blockY,
                           kernel.blockZ,
                           kernel.registersPerThread,
                           kernel.staticSharedMemory + kernel.dynamicSharedMemory,
                           kernel.localMemoryPerThread,
                           occupancy_of(kernel, card)};
  return traced;
}

void give_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
  *bytes = 1 << 20;
  *buffer = new std::uint8_t[*bytes];
  *most_records = 0;
}

void take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                 std::size_t /*bytes*/, std::size_t used) {
  const std::unique_ptr<std::uint8_t[]> owned(buffer);
  const auto next = ASSAY_CUPTI_FUNCTION(cuptiActivityGetNextRecord);
  const std::scoped_lock lock(inbox().lock);
  for (CUpti_Activity* record = nullptr; next(buffer, used, &record) == CUPTI_SUCCESS;)
    if (contains(traced_kinds, record->kind))
      inbox().trace.push_back(read_record(*record, inbox().card));
}

std::vector<Traced> trace_run(Subject& subject, bool as_timed) {
  const auto mark = [&] { subject.enqueue_marker(); };
  subject.watch(mark, mark, as_timed);
  ASSAY_CUPTI(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  const std::scoped_lock lock(inbox().lock);
  return std::exchange(inbox().trace, {});
}

}  // namespace

void trace_kernels(Subject& subject, const RunCase& request, Findings& findings) {
  require_no_other_profiler(subject);
  int device = 0;
  check_cuda(cudaGetDevice(&device), "cudaGetDevice");
  check_cuda(cudaGetDeviceProperties(&inbox().card, device), "cudaGetDeviceProperties");
  ASSAY_CUPTI(cuptiActivityRegisterCallbacks, give_buffer, take_buffer);
  for (const CUpti_ActivityKind kind : traced_kinds) ASSAY_CUPTI(cuptiActivityEnable, kind);
  trace_run(subject, false);  // CUPTI prepares each kernel at its first launch.
  std::vector<Findings> runs(runs_to_watch(request.timed), findings);
  for (Findings& run : runs) note_trace(trace_run(subject, true), run);
  for (const CUpti_ActivityKind kind : traced_kinds) ASSAY_CUPTI(cuptiActivityDisable, kind);
  std::ranges::sort(runs, {}, [](const Findings& run) {
    return run.values.real("run_busy_s") + run.values.real("run_gaps_s");
  });
  findings = std::move(runs[runs.size() / 2]);
}

}  // namespace assay::host
