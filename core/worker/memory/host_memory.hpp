// Passes over host memory, which threads share if it is large.
#pragma once

#include "worker/memory/digest.hpp"

#include <optional>
#include <span>

namespace assay::host {

using Bytes = std::span<std::byte>;

void fill_bytes(Bytes bytes, std::uint8_t value);
void copy_bytes(Bytes from, std::byte* to);
// Leaves them in no cache of the CPU, from where a GPU would read them more slowly.
void stream_bytes(Bytes from, std::byte* to);
Digest digest_of(const Region& region);

// The index of the first, among floats of this ABI type.
std::optional<std::size_t> find_nan(Bytes bytes, std::uint32_t element);

}  // namespace assay::host
