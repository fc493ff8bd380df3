#include <cuckoo/cpu_table.hpp>

namespace cuckoo {

template class CpuTable<std::uint32_t>;
template class CpuTable<std::uint64_t>;
template class CpuTable<std::uint32_t, std::uint32_t>;
template class CpuTable<std::uint64_t, std::uint64_t>;

}  // namespace cuckoo
