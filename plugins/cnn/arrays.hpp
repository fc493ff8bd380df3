// The parameters and arrays of a case, as the plugin's own types.
#pragma once

#include "network.hpp"

#include <assay/case.hpp>

namespace cnn {

// The lab's, where it is not given.
inline Shape shape_of(const assay::Case& c) {
  const auto integer = [&](const char* name, int otherwise) {
    return static_cast<int>(c.integer_or(name, otherwise));
  };
  return {integer("input_side", lab_shape.input_side),
          integer("filter_side", lab_shape.filter_side), integer("filters", lab_shape.filters),
          integer("outputs", lab_shape.outputs)};
}

template <class Real>
Network<Real> network_of(const assay::Case& c) {
  return {shape_of(c), c.input<Real>("filter_taps").data(), c.input<Real>("weights").data()};
}

// All the room in the arrays.
template <class Real>
Batch<Real> whole_batch_of(const assay::Case& c) {
  return {c.input<Real>("pixels").data(), c.output<Real>("scores").data(),
          static_cast<std::size_t>(c.shape("scores")[0])};
}

// The part of it that is in use, which is less only in the last chunk of a file.
template <class Real>
Batch<Real> batch_of(const assay::Case& c) {
  return {c.input<Real>("pixels").data(), c.output<Real>("scores").data(),
          c.input<std::size_t>("batch_size")[0]};
}

// Calls visit(Real{}) with the case's type.
template <class Visit>
auto with_precision(const assay::Case& c, Visit visit) {
  return c.text("precision") == "float32" ? visit(float{}) : visit(double{});
}

}  // namespace cnn
