#pragma once

#include <array>
#include <cstdint>

namespace assay::host {

// What made a run take longer than it would on a quiet machine.
enum class Disturbance : std::uint8_t { none, cores, suspension, throttling, sharing };

inline const char* disturbance_name(Disturbance disturbance) {
  constexpr std::array names{"", "waiting for a core", "suspension", "a throttled GPU",
                             "a shared GPU"};
  return names.at(static_cast<std::size_t>(disturbance));
}

}  // namespace assay::host
