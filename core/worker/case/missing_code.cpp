#include "worker/case/missing_code.hpp"

#include "common/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace assay::host {

bool tells_of_missing_code(std::string_view message) {
  constexpr std::array<std::string_view, 4> errors{
      "no kernel image is available", "PTX was compiled with an unsupported toolchain",
      "PTX JIT compiler library not found", "PTX JIT compilation was disabled"};
  return std::ranges::any_of(errors, [&](std::string_view error) {
    return message.find(error) != std::string_view::npos;
  });
}

std::string missing_code(std::string_view owner, std::string_view card,
                         const std::string& capability) {
  const int architecture = std::stoi(replace_all(capability, ".", ""));
  const std::string cure =
      architecture < 70 ? "Assay needs 7.0 or later"
      : architecture < 75
          ? "build it with CUDA 12, since later versions have dropped this card"
          : fmt::format("build it on this machine, or with -DCMAKE_CUDA_ARCHITECTURES={}",
                        architecture);
  return fmt::format("{} has no code that the {} (compute capability {}) can run: {}", owner, card,
                     capability, cure);
}

}  // namespace assay::host
