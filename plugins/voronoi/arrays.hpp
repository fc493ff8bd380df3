// The case's arrays, as the solvers' types.
#pragma once

#include "real/space.hpp"

#include <assay/case.hpp>

namespace voronoi {

inline Size size_of(const assay::Case& c) {
  return {static_cast<std::int32_t>(c.integer("width")),
          static_cast<std::int32_t>(c.integer("height"))};
}

// An input whose rows are structs of several numbers.
template <class Struct, class Number>
struct Input {
  static constexpr std::size_t columns = sizeof(Struct) / sizeof(Number);
  const char* name;

  std::span<Struct> make(assay::Case& c, std::size_t count, std::uint32_t flags = 0) const {
    return {reinterpret_cast<Struct*>(c.make_input<Number>(name, {count, columns}, flags).data()),
            count};
  }
  void fill(assay::Case& c, std::span<const Struct> values) const {
    std::ranges::copy(values, make(c, values.size(), ASSAY_DERIVED).begin());
  }
  std::span<const Struct> of(const assay::Case& c) const {
    const auto numbers = c.input<Number>(name);
    return {reinterpret_cast<const Struct*>(numbers.data()), numbers.size() / columns};
  }
};

inline constexpr Input<Point, std::int32_t> site_positions{"site_positions"};
inline constexpr Input<Vector, double> site_vectors{"site_vectors"};
inline constexpr Input<Column, double> column_factors{"column_factors"};
inline constexpr Input<Row, double> row_factors{"row_factors"};

inline bool has_real_points(const assay::Case& c) {
  const std::string coordinates = c.text("coordinates");
  return coordinates == "earth" || coordinates == "plane";
}

inline Surface surface_of(const assay::Case& c) {
  return {size_of(c), column_factors.of(c).data(), row_factors.of(c).data()};
}

inline std::span<Label> labels_of(const assay::Case& c) {
  return c.output<Label>("labels");
}

}  // namespace voronoi
