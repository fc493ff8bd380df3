// A fixed piece of arithmetic, whose time tells how fast a core is just now. It doubles while the
// core's other hardware thread is busy, even with another virtual machine that nothing else
// reveals.
#pragma once

#include "worker/conditions/openmp.hpp"

namespace assay::host {

double time_yardstick();
// On the slowest core of a team.
double time_yardstick(Parallel* parallel, int threads);

}  // namespace assay::host
