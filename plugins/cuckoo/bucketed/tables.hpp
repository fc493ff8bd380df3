// The tables of include/cuckoo in the four forms that the plugin has, each compiled once.
#pragma once

#include <cuckoo/cpu_table.hpp>

#ifdef ASSAY_WITH_CUDA
#include "bucketed/edited_table.hpp"
#endif

namespace cuckoo {

extern template class CpuTable<std::uint32_t>;
extern template class CpuTable<std::uint64_t>;
extern template class CpuTable<std::uint32_t, std::uint32_t>;
extern template class CpuTable<std::uint64_t, std::uint64_t>;

}  // namespace cuckoo
