#include "worker/memory/block.hpp"

#include "worker/conditions/threads.hpp"

#include <assay/abi.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <atomic>
#include <cmath>
#include <system_error>
#include <thread>
#include <vector>

namespace assay::host {
namespace {

// Calls visit(offset, size) for each part. The threads end with the pass: a pool would spin beside
// the timed run, and OpenMP's runtime is the plugin's to choose.
template <class Visit>
void in_parts(std::size_t size, Visit visit) {
  constexpr std::size_t part = 256 << 10;  // Much more, and memcpy would bypass the caches.
  constexpr std::size_t worth_a_thread = 4 << 20;
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t offset = 0; (offset = next.fetch_add(part)) < size;)
      visit(offset, std::min(part, size - offset));
  };
  std::size_t threads = size / worth_a_thread;
  if (threads > 1) threads = std::min<std::size_t>(threads, cores_within_quota());
  std::vector<std::jthread> helpers;
  try {
    while (helpers.size() + 1 < threads) {
      helpers.emplace_back([&] {
        unbind_this_thread();
        work();
      });
    }
  } catch (const std::system_error&) {
    helpers.clear();  // Under a limit on threads or address space, this thread does the rest.
  }
  work();
}

template <class Real>
std::optional<std::size_t> find_nan_among(Bytes bytes) {
  const std::span values(reinterpret_cast<const Real*>(bytes.data()), bytes.size() / sizeof(Real));
  const auto is_nan = [](Real value) { return std::isnan(value); };
  std::atomic<bool> any = false;
  in_parts(bytes.size(), [&](std::size_t offset, std::size_t size) {
    const auto part = values.subspan(offset / sizeof(Real), size / sizeof(Real));
    if (std::ranges::count_if(part, is_nan) > 0) any = true;
  });
  if (!any) return {};
  return std::ranges::find_if(values, is_nan) - values.begin();
}

}  // namespace

void fill_bytes(Bytes bytes, std::uint8_t value) {
  in_parts(bytes.size(), [&](std::size_t offset, std::size_t size) {
    std::memset(bytes.data() + offset, value, size);
  });
}

void copy_bytes(Bytes from, std::byte* to) {
  if (from.data() == to) return;
  in_parts(from.size(), [&](std::size_t offset, std::size_t size) {
    std::memcpy(to + offset, from.data() + offset, size);
  });
}

void stream_bytes(Bytes from, std::byte* to) {
  in_parts(from.size(), [&](std::size_t offset, std::size_t size) {
    const std::size_t end = offset + size;
#ifdef __x86_64__
    for (; offset + sizeof(__m128i) <= end; offset += sizeof(__m128i))
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + offset),
                       _mm_load_si128(reinterpret_cast<const __m128i*>(from.data() + offset)));
    _mm_sfence();
#endif
    std::memmove(to + offset, from.data() + offset, end - offset);
  });
}

Digest digest_of(const Region& region) {
  constexpr std::size_t piece_bytes = Region::piece_bytes;
  const bool is_whole = region.terms() == region.pieces();
  std::atomic<Digest> total = 0;
  in_parts(region.terms() * piece_bytes, [&](std::size_t offset, std::size_t size) {
    const Region own = region;
    Digest sum = 0;
    for (std::size_t term = offset / piece_bytes; term < (offset + size) / piece_bytes; ++term)
      sum += own.of_piece(is_whole ? term : own.pick(term));
    total += sum;
  });
  return total;
}

std::optional<std::size_t> find_nan(Bytes bytes, std::uint32_t element) {
  if (element == ASSAY_FLOAT32) return find_nan_among<float>(bytes);
  if (element == ASSAY_FLOAT64) return find_nan_among<double>(bytes);
  return {};
}

}  // namespace assay::host
