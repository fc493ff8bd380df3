#include "worker/conditions/nvml.hpp"

#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <cmath>

using namespace assay::host;

TEST_CASE("what NVML tells is read, and what it lacks or refuses is unknown", "[core]") {
  const fs::path library = bin_folder() / "fixtures/nvidia/libfake_nvml.so";
  const CardState state = Nvml("0000:07:00.0", library.c_str()).state();
  CHECK(state.sm_clock_hz == 1.41e9);
  CHECK(std::isnan(state.memory_clock_hz));
  CHECK(state.throttled_by == Names{"power cap", "temperature"});
  CHECK(state.processes == 2);
  CHECK(Nvml("0000:07:00.0", library.c_str()).bytes_by_process() ==
        std::map<unsigned, double>{{11, 4096}});
  CHECK(Nvml("0000:07:00.0", library.c_str()).joules() == 5e9);
  CHECK(std::isnan(Nvml("0000:08:00.0", library.c_str()).joules()));
  CHECK(std::isnan(Nvml("0000:08:00.0", library.c_str()).state().sm_clock_hz));
  CHECK(std::isnan(Nvml("0000:07:00.0", "libabsent.so").state().processes));
}
