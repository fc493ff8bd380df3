// Compares an answer with the right one. docs/reference.md gives the reasons for the tolerance.
#pragma once

#include "common/elements.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace assay::host {

// How far a number may be from the right one.
struct Bound {
  double relative = 0;
  double absolute = 0;
  // This share is of the number's own size too, but held between two measures of the answer's
  // spread. So a common offset, which says nothing of the errors, does not widen it.
  double of_spread = 0;
  double usual_spread = 0;
  double whole_spread = 0;
  double overflow = INFINITY;      // From here on, the output's type can hold only infinity.
  std::vector<double> extra = {};  // For each number, if any.

  double around(double right, std::size_t index) const {
    const double size = std::abs(right);
    return absolute + relative * size + (extra.empty() ? 0 : extra[index]) +
           of_spread * std::min(std::max(size, usual_spread), whole_spread);
  }
};

// For an output of this element type, each of whose numbers may be a sum of so many terms.
Bound default_bound(std::uint32_t element, const Numbers& right, double terms);

// The two have one size, unless `given` is empty, which stands for zeros. NaN matches NaN alone.
bool is_within(const Numbers& given, const Numbers& right, const Bound& bound);

// How many elements differ, where, and by how much.
std::string describe_differences(const std::string& name, const assay_array& output,
                                 const Numbers& given, const Numbers& right, const Bound& bound);

}  // namespace assay::host
