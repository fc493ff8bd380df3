#include <cuckoo/gpu_table.cuh>

namespace cuckoo {

template class GpuTable<std::uint32_t>;
template class GpuTable<std::uint64_t>;
template class GpuTable<std::uint32_t, std::uint32_t>;
template class GpuTable<std::uint64_t, std::uint64_t>;

}  // namespace cuckoo
