// What messages tell a variant's author to do, in the variant's own language.
#pragma once

namespace assay::host {

struct Cures {
  const char* stay_on_stream;
  const char* leave_gate;
  const char* work_in_place;
};

inline constexpr Cures compiled_cures{
    "launch on Case::stream(), or make it wait for your other streams with cudaStreamWaitEvent",
    "remove .gated()", "use make_in_out"};

inline constexpr Cures python_cures{
    "stay on the current stream, or make it wait for your others, as with wait_stream,",
    "pass gated=False", "name it in `in_place`"};

}  // namespace assay::host
