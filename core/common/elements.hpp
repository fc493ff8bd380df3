// The ABI's element types, for code that learns an array's type only when it runs.
#pragma once

#include <assay/abi.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace assay::host {

// As NumPy and PyTorch call it. Empty if the ABI has no such type.
std::string_view element_name(std::uint32_t element);

inline std::size_t element_size(std::uint32_t element) {
  return element & 0xFF;
}
inline bool is_floating(std::uint32_t element) {
  return element >= ASSAY_FLOAT16 && element <= ASSAY_COMPLEX128;
}
inline bool is_complex(std::uint32_t element) {
  return element == ASSAY_COMPLEX64 || element == ASSAY_COMPLEX128;
}
// NumPy and HDF5 have no types for these.
inline bool is_exotic(std::uint32_t element) {
  return element >= ASSAY_BFLOAT16 && element <= ASSAY_FLOAT8_E5M2;
}

// An array's elements as real numbers, of which a complex one is two.
struct Numbers {
  Numbers(std::uint32_t element, std::span<const std::byte> bytes)
      : type(is_complex(element) ? 0x300 | element_size(element) / 2 : element), bytes(bytes) {}

  std::size_t size() const { return bytes.size() / element_size(type); }
  // For float, double and long double. The last holds every integer.
  template <class Real>
  void read(std::size_t first, std::span<Real> into) const;
  long double operator[](std::size_t index) const {
    long double value = 0;
    read(index, std::span(&value, 1));
    return value;
  }

  std::uint32_t type;
  std::span<const std::byte> bytes;
};

// False if a real element of this type cannot hold the value exactly.
bool write_exactly(long double value, std::uint32_t element, std::byte* place);

}  // namespace assay::host
