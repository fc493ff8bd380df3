// The encoding of messages between runner and worker. Both are one program, so it may change
// freely.
#pragma once

#include <cstddef>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace assay::host::wire {

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T>;

struct Writer {
  std::string bytes;
  void raw(const void* data, std::size_t size) {
    bytes.append(static_cast<const char*>(data), size);
  }
};

struct Counter {
  std::size_t bytes = 0;
  void raw(const void* /*data*/, std::size_t size) { bytes += size; }
};

struct Reader {
  std::string_view bytes;
  void raw(void* data, std::size_t size) {
    if (size > bytes.size()) throw std::runtime_error("a damaged message");
    if (size > 0) std::memcpy(data, bytes.data(), size);
    bytes.remove_prefix(size);
  }
};

template <std::size_t Index = 0, class Variant>
void hold_alternative(Variant& variant, std::size_t index) {
  if constexpr (Index == std::variant_size_v<Variant>)
    throw std::runtime_error("a damaged message");
  else if (index != Index)
    hold_alternative<Index + 1>(variant, index);
  else if (variant.index() != Index)
    variant.template emplace<Index>();
}

struct AnyMember {
  template <class T>
  operator T() const;
};

template <class Struct, class... Members>
constexpr std::size_t count_members() {
  if constexpr (requires { Struct{Members{}..., AnyMember{}}; })
    return count_members<Struct, Members..., AnyMember>();
  return sizeof...(Members);
}

// So that a message is only a struct, and no list of its members can fall behind.
template <class Struct>
auto members_of(Struct& value) {
  constexpr std::size_t count = count_members<Struct>();
  // clang-format off
#define ASSAY_TIE(n, ...) if constexpr (count == (n)) { auto& [__VA_ARGS__] = value; return std::tie(__VA_ARGS__); }
  ASSAY_TIE(1, a) ASSAY_TIE(2, a, b) ASSAY_TIE(3, a, b, c) ASSAY_TIE(4, a, b, c, d)
  ASSAY_TIE(5, a, b, c, d, e) ASSAY_TIE(6, a, b, c, d, e, f) ASSAY_TIE(7, a, b, c, d, e, f, g)
  ASSAY_TIE(8, a, b, c, d, e, f, g, h) ASSAY_TIE(9, a, b, c, d, e, f, g, h, i)
  ASSAY_TIE(10, a, b, c, d, e, f, g, h, i, j) ASSAY_TIE(11, a, b, c, d, e, f, g, h, i, j, k)
  ASSAY_TIE(12, a, b, c, d, e, f, g, h, i, j, k, l) ASSAY_TIE(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
#undef ASSAY_TIE
  // clang-format on
}

// Writes `value` to a Writer, or fills it from a Reader.
template <class Stream, class T>
void transfer(Stream& stream, T& value) {
  if constexpr (Plain<T>) {
    stream.raw(&value, sizeof value);
  } else if constexpr (std::is_aggregate_v<T> && !std::is_empty_v<T>) {
    std::apply([&](auto&... field) { (transfer(stream, field), ...); }, members_of(value));
  } else if constexpr (requires { value.index(); }) {
    std::size_t index = value.index();
    transfer(stream, index);
    hold_alternative(value, index);
    std::visit([&](auto& held) { transfer(stream, held); }, value);
  } else if constexpr (!std::is_empty_v<T>) {
    std::size_t size = value.size();
    transfer(stream, size);
    if constexpr (std::is_same_v<Stream, Reader>) {
      if (size > stream.bytes.size()) throw std::runtime_error("a damaged message");
    }
    value.resize(size);
    if constexpr (Plain<typename T::value_type>)
      stream.raw(value.data(), size * sizeof(typename T::value_type));
    else
      for (auto& item : value) transfer(stream, item);
  }
}

// Counts first: a string that grew by doubling would need three times a saved array's memory.
template <class T>
std::string encode(T&& value) {
  Counter counter;
  transfer(counter, value);
  Writer writer;
  writer.bytes.reserve(counter.bytes);
  transfer(writer, value);
  return std::move(writer.bytes);
}

template <class T>
T decode(std::string_view bytes) {
  Reader reader{bytes};
  T value;
  transfer(reader, value);
  return value;
}

}  // namespace assay::host::wire
