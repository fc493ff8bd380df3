#include "files/packing.hpp"

#include "files/conventions.hpp"
#include "prefetch.hpp"
#include "remap/slices.hpp"

#include <assay/support/simd.hpp>
#include <assay/support/text.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

namespace xgrid {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

constexpr std::size_t block = 64;  // Numbers that stay in the cache from one loop to the next.

bool is_integer(nc_type type) {
  return type != NC_FLOAT && type != NC_DOUBLE;
}

long double default_fill(nc_type type) {
  switch (type) {
    case NC_BYTE: return NC_FILL_BYTE;
    case NC_UBYTE: return NC_FILL_UBYTE;
    case NC_SHORT: return NC_FILL_SHORT;
    case NC_USHORT: return NC_FILL_USHORT;
    case NC_INT: return NC_FILL_INT;
    case NC_UINT: return NC_FILL_UINT;
    case NC_INT64: return NC_FILL_INT64;
    case NC_UINT64: return NC_FILL_UINT64;
    case NC_FLOAT: return NC_FILL_FLOAT;
    default: return NC_FILL_DOUBLE;
  }
}

// Calls work(numbers), with room for 64-bit integers of the variable's type.
template <class Work>
void with_wide_numbers(const Variable& variable, std::size_t count, Work work) {
  variable.type == NC_INT64 ? work(std::vector<std::int64_t>(count))
                            : work(std::vector<std::uint64_t>(count));
}

}  // namespace

// Plain arithmetic, which does for nearly all numbers.
template <class Number>
struct Packing::PlainPacker {
  double least;
  double most;
  double scale;
  double offset;
  Number absent;
  std::array<Number, 3> markers;  // NaN where there are fewer.

  // Returns how many are out of range or on a marker, and so need more care.
  template <bool IsScaled, bool IsInteger>
  std::size_t pack(std::span<const double> values, Number* numbers) const {
    const PlainPacker own = *this;  // The numbers cannot alias a copy.
    std::size_t unusual = 0;
    for (std::size_t at = 0; at < values.size(); ++at) {
      const double exact = IsScaled ? (values[at] - own.offset) / own.scale : values[at];
      const auto number = static_cast<Number>(IsInteger ? std::nearbyint(exact) : exact);
      unusual += static_cast<int>(exact < own.least) | static_cast<int>(exact > own.most) |
                 static_cast<int>(number == own.markers[0]) |
                 static_cast<int>(number == own.markers[1]) |
                 static_cast<int>(number == own.markers[2]);
      numbers[at] = std::isnan(number) ? own.absent : number;
    }
    return unusual;
  }
};

template <class Number>
Number Packing::as_signed(Number number) const {
  // What the unsigned type cannot hold ends outside the signed one, which netCDF reports.
  return number < 0 || (2 * number >= wrap_ && number < wrap_) ? number - wrap_ : number;
}

long double Packing::as_stored(long double number) const {
  if (type_ == NC_FLOAT) return static_cast<float>(number);
  return number < 0 ? number + wrap_ : number;
}

Packing::Packing(const NetcdfFile& file, const Variable& variable, const Indices& leading)
    : type_(variable.type) {
  for (const double scale : file.numbers(variable, "scale_factor")) scale_ = scale;
  for (const double offset : file.numbers(variable, "add_offset")) offset_ = offset;
  if (!std::isnormal(scale_) || !std::isfinite(offset_)) {
    file.fail(variable.name, " has a scale_factor of ", scale_, " and an add_offset of ", offset_);
  }
  // Before _Unsigned, a byte's range said so.
  const auto range = file.exact_numbers(variable, "valid_range");
  const bool has_unsigned_range = type_ == NC_BYTE && range.size() == 2 && range[0] >= 0 &&
                                  is_integer(file.describe(variable, "valid_range").first) &&
                                  (range[1] < 0 || range[1] > 127);
  if (has_unsigned_range || assay::lower_case(file.text(variable, "_Unsigned")) == "true") {
    wrap_ = type_ == NC_BYTE ? 0x1p8 : type_ == NC_SHORT ? 0x1p16 : type_ == NC_INT ? 0x1p32 : 0;
  }
  find_markers(file, variable);
  if (!is_from_fms(file, variable)) find_range(file, variable, leading);
}

void Packing::find_markers(const NetcdfFile& file, const Variable& variable) {
  for (const char* attribute : {"missing_value", "_FillValue"}) {
    if (file.describe(variable, attribute).first == NC_CHAR)
      file.fail(variable.name, " has text as its ", attribute, ", which must be a number");
    for (const long double marker : file.exact_numbers(variable, attribute))
      markers_.push_back(as_stored(marker));
  }
  is_marked_ = !markers_.empty();
  constexpr double fregrid_marker = -1e20;
  output_marker_ = is_marked_          ? markers_.front()
                   : wrap_ != 0        ? wrap_ - 1
                   : is_integer(type_) ? default_fill(type_)
                                       : as_stored(fregrid_marker);
  // Where nothing was written, netCDF leaves the default. In a byte it is as likely to be a value.
  const bool needs_every_number = type_ == NC_BYTE || type_ == NC_UBYTE || wrap_ != 0;
  if (!needs_every_number && file.describe(variable, "_FillValue").second == 0)
    markers_.push_back(default_fill(type_));
  // A packed field is a quantity, so its flags, such as for land, are not among its values.
  if (!is_scaled()) return;
  for (const long double flag : file.exact_numbers(variable, "flag_values"))
    markers_.push_back(as_stored(flag));
}

void Packing::find_range(const NetcdfFile& file, const Variable& variable, const Indices& leading) {
  Range given;
  nc_type given_type = type_;
  const auto note = [&](const char* attribute, std::size_t index, double& limit) {
    const std::vector<long double> limits = file.exact_numbers(variable, attribute);
    if (index >= limits.size()) return;
    limit = static_cast<double>(limits[index]);
    given_type = file.describe(variable, attribute).first;
  };
  if (file.describe(variable, "valid_range").second == 2) {
    note("valid_range", 0, given.least);
    note("valid_range", 1, given.most);
  }
  note("valid_min", 0, given.least);
  note("valid_max", 0, given.most);
  range_ = {static_cast<double>(as_stored(given.least)),
            static_cast<double>(as_stored(given.most))};
  // CF wants the limits as they are stored, and in that type. Some files give them unpacked.
  if (has_range() && is_scaled()) choose_range(file, variable, leading, given, given_type != type_);
  if (range_.least > range_.most)
    file.fail("the valid range of ", variable.name, " ends before it begins");
}

void Packing::choose_range(const NetcdfFile& file, const Variable& variable, const Indices& leading,
                           Range unpacked, bool has_other_type) {
  const auto packed = [&](double limit) {
    const double number = (limit - offset_) / scale_;
    return is_integer(type_) ? std::round(number) : number;
  };
  Range other{packed(unpacked.least), packed(unpacked.most)};
  if (scale_ < 0) std::swap(other.least, other.most);
  const double capacity =
      1.01 * std::max(wrap_, std::fabs(static_cast<double>(default_fill(type_))));
  const auto fits = [&](double limit) { return std::isinf(limit) || std::fabs(limit) <= capacity; };
  if (has_other_type && is_integer(type_) && fits(other.least) && fits(other.most))
    std::swap(range_, other);

  // The first slice can overrule that guess. Flags fill many cells, but with few numbers.
  Indices count = variable.shape();
  if (product(count) == 0) return;
  for (const std::size_t axis : leading) count[axis] = 1;
  std::vector<double> numbers(product(count));
  file.read(variable, Indices(count.size()), count, numbers.data());
  std::set<double> distinct;
  for (const double number : numbers) {
    if (!std::isnan(number) && !is_marker(as_stored(number)))
      distinct.insert(static_cast<double>(as_stored(number)));
    if (distinct.size() > 100'000) break;
  }
  const auto kept = [&](Range range) {
    return std::ranges::count_if(distinct, [&](double number) { return range.holds(number); });
  };
  constexpr std::size_t most_flags = 8;
  const bool loses_most = distinct.size() > most_flags && 2 * kept(range_) < kept(other);
  if (loses_most || (!is_integer(type_) && kept(range_) < kept(other))) range_ = other;
}

long double Packing::marker() const {
  return as_signed(output_marker_);
}

bool Packing::is_marker(long double number) const {
  return std::ranges::find(markers_, number) != markers_.end();
}

// The numbers may be the values themselves.
template <class Number>
bool Packing::unpack(const Number* numbers, std::span<double> values) const {
  const std::vector<double> markers(markers_.begin(), type_ == NC_INT64 || type_ == NC_UINT64
                                                          ? markers_.begin()
                                                          : markers_.end());
  std::size_t infinite = 0;
  assay::with_simd([&, wrap = wrap_, range = range_, scale = scale_, offset = offset_] {
    for (std::size_t first = 0; first < values.size(); first += block) {
      const auto some = values.subspan(first, std::min(block, values.size() - first));
      prefetch_ahead(numbers + first, block * sizeof(Number));
      prefetch_ahead(some.data(), some.size_bytes());
      if constexpr (!std::is_same_v<Number, double>)
        std::copy_n(numbers + first, some.size(), some.begin());
      if (wrap != 0) {
        for (double& number : some) number += number < 0 ? wrap : 0;
      }
      for (const double marker : markers) {
        for (double& number : some) number = number == marker ? missing : number;
      }
      if (has_range()) {
        for (double& number : some) number = range.holds(number) ? number : missing;
      }
      if (is_scaled()) {
        for (double& number : some) number = number * scale + offset;
      }
      infinite += std::ranges::count(some, INFINITY, [](double value) { return std::fabs(value); });
    }
  });
  return infinite == 0;
}

bool Packing::read(const NetcdfFile& file, const Variable& variable, const Indices& start,
                   const Indices& count, std::span<double> values) const {
  const auto read_as_stored = [&](void* numbers) {
    file.check(nc_get_vara(file.id(), variable.id, start.data(), count.data(), numbers), "read",
               variable.name);
  };
  // The library's own conversions are slow, so it is spared them for the usual types.
  const auto unpack_from = [&]<class Number>(Number) {
    const auto numbers = std::make_unique_for_overwrite<Number[]>(values.size());
    read_as_stored(numbers.get());
    return unpack(numbers.get(), values);
  };
  if (variable.type == NC_FLOAT) return unpack_from(float{});
  if (variable.type == NC_SHORT) return unpack_from(short{});
  if (variable.is_wide()) {
    with_wide_numbers(variable, values.size(), [&](auto numbers) {
      read_as_stored(numbers.data());
      std::ranges::transform(numbers, values.begin(), [&](auto number) {
        return is_marker(number) ? missing : static_cast<double>(number);
      });
    });
  } else {
    file.read(variable, start, count, values.data());
  }
  return unpack(values.data(), values);
}

// A value that is present must not come back as missing, so it keeps off the markers, and rounding
// does not take it out of its range.
double Packing::pack(double value) const {
  const double exact = (value - offset_) / scale_;
  const double within = std::clamp(exact, range_.least, range_.most);
  double number = std::fabs(exact - within) <= 1e-12 * std::fabs(within) ? within : exact;
  if (is_integer(type_)) number = std::nearbyint(number);
  const bool is_float = type_ == NC_FLOAT && std::fabs(number) <= std::numeric_limits<float>::max();
  if (is_float) number = static_cast<float>(number);
  if (std::ranges::none_of(markers_,
                           [&](auto marker) { return static_cast<double>(marker) == number; }))
    return number;
  const double away = (exact < number ? -1 : 1) * std::numeric_limits<double>::infinity();
  if (is_integer(type_)) return number + std::copysign(1, away);
  return is_float ? std::nextafter(static_cast<float>(number), static_cast<float>(away))
                  : std::nextafter(number, away);
}

template <class Number>
void Packing::write_as(NetcdfWriter& file, const Variable& variable, const Indices& start,
                       const Indices& count, std::span<const double> values) const {
  const double most = std::numeric_limits<Number>::max();
  PlainPacker<Number> plain{std::max(range_.least, wrap_ != 0 ? 0 : -most),
                            std::min(range_.most, wrap_ != 0 ? wrap_ / 2 - 1 : most),
                            scale_,
                            offset_,
                            static_cast<Number>(marker()),
                            {NAN, NAN, NAN}};
  const bool has_few_markers = markers_.size() <= plain.markers.size();
  if (has_few_markers) std::ranges::copy(markers_, plain.markers.begin());
  const auto numbers = std::make_unique_for_overwrite<Number[]>(values.size());
  for (std::size_t first = 0; first < values.size(); first += block) {
    const auto some = values.subspan(first, std::min(block, values.size() - first));
    Number* stored = &numbers[first];
    prefetch_ahead(some.data(), some.size_bytes());
    prefetch_ahead(stored, some.size() * sizeof(Number));
    std::size_t unusual = 0;
    assay::with_simd([&] {
      unusual = is_integer(type_) ? plain.template pack<true, true>(some, stored)
                : is_scaled()     ? plain.template pack<true, false>(some, stored)
                                  : plain.template pack<false, false>(some, stored);
    });
    if (unusual == 0 && has_few_markers) continue;
    for (std::size_t at = 0; at < some.size(); ++at) {
      if (std::isnan(some[at])) continue;
      const double number = as_signed(pack(some[at]));
      if (std::fabs(number) > most) file.check(NC_ERANGE, "write", variable.name);
      stored[at] = static_cast<Number>(number);
    }
  }
  file.write(variable, start, count, numbers.get());
}

void Packing::write(NetcdfWriter& file, const Variable& variable, const Indices& start,
                    const Indices& count, std::span<const double> values) const {
  if (!variable.is_wide()) {
    variable.type == NC_FLOAT ? write_as<float>(file, variable, start, count, values)
                              : write_as<double>(file, variable, start, count, values);
    return;
  }
  with_wide_numbers(variable, values.size(), [&]<class Wide>(std::vector<Wide> numbers) {
    std::ranges::transform(values, numbers.begin(), [&](double value) {
      const long double number = std::isnan(value) ? marker() : pack(value);
      const bool fits =
          number >= std::numeric_limits<Wide>::min() && number <= std::numeric_limits<Wide>::max();
      if (!fits) file.check(NC_ERANGE, "write", variable.name);
      return static_cast<Wide>(number);
    });
    file.check(nc_put_vara(file.id(), variable.id, start.data(), count.data(), numbers.data()),
               "write", variable.name);
  });
}

}  // namespace xgrid
