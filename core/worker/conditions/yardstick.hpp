// A fixed piece of arithmetic, whose time tells how fast a core is just now. It doubles while the
// core's other hardware thread is busy, even with another virtual machine that nothing else
// reveals.
#pragma once

#include "worker/conditions/openmp.hpp"

namespace assay::host {

// The mean of as many as fit into this time, and at least one.
double time_yardstick(double for_s);
// On the slowest core of a team.
double time_yardstick(double for_s, Parallel* parallel, int threads);

}  // namespace assay::host
