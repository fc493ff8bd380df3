#include "worker/memory/block.hpp"

#include "common/elements.hpp"
#include "worker/memory/in_parts.hpp"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

namespace assay::host {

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
    const std::size_t end = (offset + size) / piece_bytes;
    std::size_t term = offset / piece_bytes;
    // The same terms, a cache line at a time, without the tests for a short piece or for picks.
    constexpr std::size_t line = 4;
    constexpr std::size_t ahead = 256;
    const std::size_t full = is_whole ? std::min(end, own.size / piece_bytes) : 0;
    for (; term + line <= full; term += line) {
      __builtin_prefetch(own.data + std::min(term + ahead, full) * piece_bytes);
      for (std::size_t piece = term; piece < term + line; ++piece) {
        std::array<std::uint64_t, 2> words{};
        std::memcpy(words.data(), own.data + piece * piece_bytes, piece_bytes);
        sum += mix_words(words[0], words[1], piece);
      }
    }
    for (; term < end; ++term) sum += own.of_piece(is_whole ? term : own.pick(term));
    total += sum;
  });
  return total;
}

std::optional<std::size_t> find_invalid(Bytes bytes, std::uint32_t element) {
  if (!is_floating(element) && element != ASSAY_BOOL) return {};
  const Numbers numbers(element, bytes);
  const float most = element == ASSAY_BOOL ? 1 : INFINITY;
  const auto is_invalid = [most](long double value) { return !(value <= most); };
  const std::size_t width = element_size(numbers.type);
  std::atomic<bool> any = false;
  in_parts(bytes.size(), [&](std::size_t offset, std::size_t size) {
    std::array<float, 1024> block;
    for (std::size_t at = offset / width, end = (offset + size) / width; at < end;
         at += block.size()) {
      const auto part = std::span(block).first(std::min(block.size(), end - at));
      numbers.read(at, part);
      int count = 0;
      for (const float value : part) count += value <= most ? 0 : 1;
      if (count > 0) any = true;
    }
  });
  if (!any) return {};
  std::size_t index = 0;
  while (!is_invalid(numbers[index])) ++index;
  return index * width / element_size(element);
}

}  // namespace assay::host
