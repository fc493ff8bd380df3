#include "common/elements.hpp"

#include "common/errors.hpp"

#include <assay/elements.hpp>

#include <cstring>
#include <map>
#include <vector>

namespace assay::host {
namespace {

// Calls visit with a value of the type. A bool is read as its byte, which may be neither 0 nor 1.
template <class Visit>
auto with_type(std::uint32_t element, Visit visit) {
  switch (element) {
    case ASSAY_INT8: return visit(std::int8_t{});
    case ASSAY_INT16: return visit(std::int16_t{});
    case ASSAY_INT32: return visit(std::int32_t{});
    case ASSAY_INT64: return visit(std::int64_t{});
    case ASSAY_BOOL:
    case ASSAY_UINT8: return visit(std::uint8_t{});
    case ASSAY_UINT16: return visit(std::uint16_t{});
    case ASSAY_UINT32: return visit(std::uint32_t{});
    case ASSAY_UINT64: return visit(std::uint64_t{});
    case ASSAY_FLOAT16: return visit(Float16{});
    case ASSAY_FLOAT32: return visit(float{});
    case ASSAY_FLOAT64: return visit(double{});
    case ASSAY_BFLOAT16: return visit(BFloat16{});
    case ASSAY_FLOAT8_E4M3: return visit(Float8E4M3{});
    case ASSAY_FLOAT8_E5M2: return visit(Float8E5M2{});
    default: fail("unknown element type {:#x}", element);
  }
}

template <class Small>
const std::vector<float>& all_values() {
  static const std::vector<float> values = [] {
    std::vector<float> table(std::size_t{1} << 8 * sizeof(Small));
    Small number{};
    for (float& value : table) {
      value = number;
      ++number.bits;
    }
    return table;
  }();
  return values;
}

}  // namespace

std::string_view element_name(std::uint32_t element) {
  static const std::map<std::uint32_t, std::string_view> names{{ASSAY_INT8, "int8"},
                                                               {ASSAY_INT16, "int16"},
                                                               {ASSAY_INT32, "int32"},
                                                               {ASSAY_INT64, "int64"},
                                                               {ASSAY_UINT8, "uint8"},
                                                               {ASSAY_UINT16, "uint16"},
                                                               {ASSAY_UINT32, "uint32"},
                                                               {ASSAY_UINT64, "uint64"},
                                                               {ASSAY_FLOAT16, "float16"},
                                                               {ASSAY_FLOAT32, "float32"},
                                                               {ASSAY_FLOAT64, "float64"},
                                                               {ASSAY_BFLOAT16, "bfloat16"},
                                                               {ASSAY_FLOAT8_E4M3, "float8_e4m3fn"},
                                                               {ASSAY_FLOAT8_E5M2, "float8_e5m2"},
                                                               {ASSAY_COMPLEX64, "complex64"},
                                                               {ASSAY_COMPLEX128, "complex128"},
                                                               {ASSAY_BOOL, "bool"}};
  return names.contains(element) ? names.at(element) : "";
}

template <class Real>
void Numbers::read(std::size_t first, std::span<Real> into) const {
  with_type(type, [&]<class T>(T) {
    const T* values = reinterpret_cast<const T*>(bytes.data()) + first;
    if constexpr (std::is_arithmetic_v<T>) {
      std::transform(values, values + into.size(), into.begin(),
                     [](T value) { return static_cast<Real>(value); });
    } else {
      std::transform(values, values + into.size(), into.begin(),
                     [table = all_values<T>().data()](T value) { return table[value.bits]; });
    }
  });
}
template void Numbers::read(std::size_t, std::span<float>) const;
template void Numbers::read(std::size_t, std::span<double>) const;
template void Numbers::read(std::size_t, std::span<long double>) const;

bool write_exactly(long double value, std::uint32_t element, std::byte* place) {
  return with_type(element, [&]<class T>(T held) {
    if constexpr (std::is_integral_v<T>) {
      const T most = element == ASSAY_BOOL ? 1 : std::numeric_limits<T>::max();
      if (!(value >= std::numeric_limits<T>::min() && value <= most)) return false;
      held = static_cast<T>(value);
    } else {
      held = static_cast<T>(static_cast<double>(value));
    }
    std::memcpy(place, &held, sizeof held);
    return std::isnan(value) || static_cast<long double>(held) == value;
  });
}

}  // namespace assay::host
