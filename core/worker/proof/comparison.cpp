#include "worker/proof/comparison.hpp"

#include "worker/memory/in_parts.hpp"

#include <assay/support/random.hpp>

#include <fmt/ranges.h>

#include <array>
#include <cfloat>
#include <numeric>

namespace assay::host {
namespace {

Bound bound_of_type(std::uint32_t type, double terms) {
  switch (type) {
    case ASSAY_FLOAT64: return {1e-11, DBL_MIN, 1e-10};
    // A sum that is added up in order strays by about 2e-8 times the root of its length.
    case ASSAY_FLOAT32:
      return {std::clamp(9e-8 * std::sqrt(terms), 1e-5, 2e-4), FLT_MIN, 2e-4, 0, 0, FLT_MAX};
    case ASSAY_FLOAT16: return {0x1p-9, 0x1p-24, 0x1p-8, 0, 0, 65504};
    case ASSAY_BFLOAT16: return {0x1p-6, FLT_MIN, 0x1p-5, 0, 0, 0x1.FEp127};
    case ASSAY_FLOAT8_E4M3: return {0x1p-3, 0x1p-10, 0x1p-5};
    case ASSAY_FLOAT8_E5M2: return {0x1p-2, 0x1p-17, 0x1p-5, 0, 0, 57344};
    default: return {};
  }
}

// Each once, so that a mask's value or a ReLU's zeros do not count for much.
std::vector<double> some_finite_values(const Numbers& numbers) {
  constexpr std::size_t enough = 4096;
  Random random(0);
  std::vector<double> values;
  for (std::size_t pick = 0; pick < std::min(enough, numbers.size()); ++pick) {
    const std::size_t index = numbers.size() <= enough ? pick : random.below(numbers.size());
    if (const auto value = static_cast<double>(numbers[index]); std::isfinite(value))
      values.push_back(value);
  }
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

template <class Real>
bool agrees(Real given, Real right, const Bound& bound, std::size_t index) {
  if (given == right) return true;
  if (std::isfinite(given) && std::isfinite(right))
    return std::abs(given - right) <= bound.around(static_cast<double>(right), index);
  if (std::isinf(given)) return (given > 0 ? right : -right) > bound.overflow;
  return std::isnan(given) && std::isnan(right);
}

// Calls visit(index, given, right) for those in a range that differ, while it returns true.
template <class Real, class Visit>
void scan_as(const Numbers& given, const Numbers& right, const Bound& bound, std::size_t first,
             std::size_t end, Visit visit) {
  std::array<Real, 256> ours{};
  std::array<Real, ours.size()> theirs{};
  for (std::size_t at = first; at < end; at += ours.size()) {
    const std::size_t count = std::min(ours.size(), end - at);
    if (given.size() > 0) given.read(at, std::span(ours).first(count));
    right.read(at, std::span(theirs).first(count));
    for (std::size_t index = 0; index < count; ++index) {
      if (agrees(ours[index], theirs[index], bound, at + index)) continue;
      if (!visit(at + index, ours[index], theirs[index])) return;
    }
  }
}

template <class Visit>
void scan(const Numbers& given, const Numbers& right, const Bound& bound, std::size_t first,
          std::size_t end, Visit visit) {
  const auto is_long = [](const Numbers& one) {
    return one.type == ASSAY_INT64 || one.type == ASSAY_UINT64;
  };
  is_long(given) || is_long(right) ? scan_as<long double>(given, right, bound, first, end, visit)
                                   : scan_as<double>(given, right, bound, first, end, visit);
}

// "y[3, 17] is 0.5, not 0.25"
std::string describe_one(const std::string& name, const assay_array& output, const Numbers& given,
                         const Numbers& right, std::size_t index) {
  const std::size_t parts = is_complex(output.element) ? 2 : 1;
  std::vector<std::size_t> place(output.rank);
  for (std::size_t rest = index / parts, axis = output.rank; axis-- > 0; rest /= output.shape[axis])
    place[axis] = rest % output.shape[axis];
  const int digits = !is_floating(given.type) ? 20 : given.type == ASSAY_FLOAT64 ? 17 : 8;
  return fmt::format("{0}{1}{2} is {3:.{5}g}, not {4:.{5}g}", name,
                     place.empty() ? "" : fmt::to_string(place),
                     parts == 1       ? ""
                     : index % 2 == 0 ? ".real"
                                      : ".imag",
                     given[index], right[index], digits);
}

}  // namespace

Bound default_bound(std::uint32_t element, const Numbers& right, double terms) {
  Bound bound = bound_of_type(Numbers(element, {}).type, terms);
  const std::vector<double> values = some_finite_values(right);
  if (values.empty()) return bound;
  const auto count = static_cast<long double>(values.size());
  const long double mean = std::accumulate(values.begin(), values.end(), 0.0L) / count;
  long double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  bound.whole_spread = static_cast<double>(std::sqrt(squares / count));
  // For normal numbers, this is the standard deviation too. Outliers do not move it.
  constexpr double deviations_between = 2.56;
  const std::size_t tenth = (values.size() + 7) / 10;
  bound.usual_spread = (values[values.size() - 1 - tenth] - values[tenth]) / deviations_between;
  return bound;
}

bool is_within(const Numbers& given, const Numbers& right, const Bound& bound) {
  std::atomic<bool> differs = false;
  in_parts(right.size() * sizeof(double), [&](std::size_t offset, std::size_t size) {
    if (differs) return;
    scan(given, right, bound, offset / sizeof(double), (offset + size) / sizeof(double),
         [&](auto...) { return !(differs = true); });
  });
  return !differs;
}

std::string describe_differences(const std::string& name, const assay_array& output,
                                 const Numbers& given, const Numbers& right, const Bound& bound) {
  const std::size_t parts = is_complex(output.element) ? 2 : 1;
  std::size_t count = 0;
  std::size_t not_numbers = 0;
  std::size_t first = 0;
  std::size_t last = 0;
  std::size_t worst = 0;
  long double largest = 0;
  scan(given, right, bound, 0, right.size(), [&](std::size_t index, auto ours, auto theirs) {
    if (count == 0) first = index;
    if (count == 0 || index / parts != last / parts) {
      count += 1;
      not_numbers += std::isnan(ours) ? 1 : 0;
    }
    last = index;
    if (std::abs(ours - theirs) > largest) {
      largest = std::abs(ours - theirs);
      worst = index;
    }
    return true;
  });
  const auto one = [&](std::size_t index) {
    return describe_one(name, output, given, right, index);
  };
  std::string text = fmt::format("{} of {} elements of '{}' differ{} from the reference: {}", count,
                                 right.size() / parts, name, count == 1 ? "s" : "", one(first));
  if (largest > 0) {
    if (worst != first) text += "; at worst " + one(worst);
    text += fmt::format(", which is off by {:.3g}", largest);
    const double allowed = bound.around(static_cast<double>(right[worst]), worst);
    if (allowed > 0 && std::isfinite(allowed))
      text += fmt::format(" where {:.3g} is allowed for {}", allowed, element_name(output.element));
  }
  if (not_numbers > 0)
    text += fmt::format("; NaN in {}: computed so, or never written", not_numbers);
  return text;
}

}  // namespace assay::host
