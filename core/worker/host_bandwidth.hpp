#pragma once

namespace assay::host {

// The best of reading, writing and copying main memory on every usable core, in B/s.
double measure_host_bandwidth();

}  // namespace assay::host
