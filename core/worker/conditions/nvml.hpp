#pragma once

#include "worker/gpu.hpp"

#include <map>

namespace assay::host {

// Reads a card's state through the driver's management library, and never changes it. The library
// is loaded at run time, so whatever it lacks or refuses is merely unknown.
class Nvml {
 public:
  explicit Nvml(const std::string& pci_bus_id, const char* library = "libnvidia-ml.so.1");
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml();

  CardState state() const;
  double joules() const;  // Since the driver was loaded.
  // What each process holds on the card, by its id. In a container those are not the ids that we
  // know.
  std::map<unsigned, double> bytes_by_process() const;

 private:
  template <class... Arguments>
  int call(const char* function, Arguments... arguments) const;
  double clock_hz(int domain) const;
  Names throttled_by() const;
  double processes(const char* function) const;

  void* library_ = nullptr;  // Never unloaded: it may have started threads.
  bool initialised_ = false;
  void* card_ = nullptr;
};

}  // namespace assay::host
