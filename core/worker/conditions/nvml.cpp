// Not every toolkit has nvml.h, so the few constants needed are repeated here.
#include "worker/conditions/nvml.hpp"

#include <dlfcn.h>

#include <array>
#include <cmath>
#include <span>

namespace assay::host {
namespace {

constexpr int nvml_success = 0;
constexpr int nvml_insufficient_size = 7;
constexpr int nvml_function_not_found = 13;
constexpr unsigned long long nvml_unknown = ~0ULL;
constexpr int nvml_clock_sm = 1;
constexpr int nvml_clock_memory = 2;

// The other bits say that the card is idle, or runs at clocks that someone chose.
constexpr auto throttle_causes =
    std::to_array<std::pair<unsigned long long, const char*>>({{0x4, "power cap"},
                                                               {0x8, "hardware slowdown"},
                                                               {0x10, "sync boost"},
                                                               {0x20 | 0x40, "temperature"},
                                                               {0x80, "power brake"}});

}  // namespace

template <class... Arguments>
int Nvml::call(const char* function, Arguments... arguments) const {
  void* symbol = library_ != nullptr ? dlsym(library_, function) : nullptr;
  if (symbol == nullptr) return nvml_function_not_found;
  return reinterpret_cast<int (*)(Arguments...)>(symbol)(arguments...);
}

Nvml::Nvml(const std::string& pci_bus_id, const char* library)
    : library_(dlopen(library, RTLD_NOW)), initialised_(call("nvmlInit_v2") == nvml_success) {
  if (!initialised_) return;
  if (call("nvmlDeviceGetHandleByPciBusId_v2", pci_bus_id.c_str(), &card_) != nvml_success)
    card_ = nullptr;
}

Nvml::~Nvml() {
  if (initialised_) call("nvmlShutdown");
}

CardState Nvml::state() const {
  if (card_ == nullptr) return {};
  const double drawing = processes("nvmlDeviceGetGraphicsRunningProcesses_v3");
  return {clock_hz(nvml_clock_sm), clock_hz(nvml_clock_memory), throttled_by(),
          processes("nvmlDeviceGetComputeRunningProcesses_v3") + std::fmax(drawing, 0)};
}

double Nvml::joules() const {
  unsigned long long millijoules = 0;
  const bool known = card_ != nullptr && call("nvmlDeviceGetTotalEnergyConsumption", card_,
                                              &millijoules) == nvml_success;
  return known ? 1e-3 * static_cast<double>(millijoules) : not_a_number;
}

double Nvml::clock_hz(int domain) const {
  unsigned megahertz = 0;
  const bool known = call("nvmlDeviceGetClockInfo", card_, domain, &megahertz) == nvml_success;
  return known ? megahertz * 1e6 : not_a_number;
}

Names Nvml::throttled_by() const {
  unsigned long long bits = 0;
  if (call("nvmlDeviceGetCurrentClocksEventReasons", card_, &bits) != nvml_success &&
      call("nvmlDeviceGetCurrentClocksThrottleReasons", card_, &bits) != nvml_success)
    return {};
  Names causes;
  for (const auto& [mask, cause] : throttle_causes)
    if ((bits & mask) != 0) causes.emplace_back(cause);
  return causes;
}

std::map<unsigned, double> Nvml::bytes_by_process() const {
  struct Process {
    unsigned id;
    unsigned long long bytes;
    std::array<unsigned, 2> instances;
  };
  std::array<Process, 256> processes{};
  auto count = static_cast<unsigned>(processes.size());
  std::map<unsigned, double> bytes;
  if (card_ == nullptr || call("nvmlDeviceGetComputeRunningProcesses_v3", card_, &count,
                               processes.data()) != nvml_success)
    return bytes;
  for (const Process& process : std::span(processes).first(count))
    if (process.bytes != nvml_unknown) bytes[process.id] += static_cast<double>(process.bytes);
  return bytes;
}

double Nvml::processes(const char* function) const {
  unsigned count = 0;
  const int result = call(function, card_, &count, static_cast<void*>(nullptr));
  return result == nvml_success || result == nvml_insufficient_size ? count : not_a_number;
}

}  // namespace assay::host
