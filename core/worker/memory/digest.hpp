// 64 bits that tell whether memory has changed. They are a sum, so any number of threads can share
// the work, and the host and the GPU get the same.
#pragma once

#include <assay/support/host_device.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace assay::host {

using Digest = std::uint64_t;

// Each bit of either word affects the whole result, and so does their place.
ASSAY_HOST_DEVICE inline Digest mix_words(std::uint64_t first, std::uint64_t second,
                                          std::uint64_t place) {
  const std::uint64_t key = place * 0xD1342543DE82EF95;
  const __uint128_t product =
      __uint128_t{first ^ (key + 0x6A09E667F3BCC909)} * (second ^ (0xBB67AE8584CAA73B - key));
  return static_cast<Digest>(product) ^ static_cast<Digest>(product >> 64);
}

// Bytes to digest, in pieces of 16.
struct Region {
  static constexpr std::size_t piece_bytes = 16;

  const std::byte* data = nullptr;
  std::size_t size = 0;
  // If it has more pieces than this, one is picked from each of so many equal parts, by `salt`.
  std::size_t picks = SIZE_MAX;
  std::uint64_t salt = 0;

  ASSAY_HOST_DEVICE std::size_t pieces() const { return (size + piece_bytes - 1) / piece_bytes; }
  ASSAY_HOST_DEVICE std::size_t terms() const { return pieces() < picks ? pieces() : picks; }

  // The digest is the sum of these.
  ASSAY_HOST_DEVICE Digest term(std::size_t index) const {
    return of_piece(pieces() <= picks ? index : pick(index));
  }

  ASSAY_HOST_DEVICE Digest of_piece(std::size_t piece) const {
    struct alignas(piece_bytes) {
      std::uint64_t words[2];
    } held{};
    const std::byte* from = data + piece * piece_bytes;
    const std::size_t left = size - piece * piece_bytes;
    if (left >= piece_bytes && reinterpret_cast<std::uintptr_t>(data) % piece_bytes == 0)
      memcpy(&held, __builtin_assume_aligned(from, piece_bytes), piece_bytes);
    else
      memcpy(&held, from, left < piece_bytes ? left : piece_bytes);
    return mix_words(held.words[0], held.words[1], piece);
  }

  // From the last piece backwards, since a writer that is still at work has not reached the end.
  ASSAY_HOST_DEVICE std::size_t pick(std::size_t index) const {
    const std::size_t begin = pieces() * index / picks;
    const std::size_t width = pieces() * (index + 1) / picks - begin;
    return pieces() - 1 - (index == 0 ? 0 : begin + mix_words(salt, 0, index) % width);
  }
};

}  // namespace assay::host
