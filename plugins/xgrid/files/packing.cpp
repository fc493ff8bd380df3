#include "files/packing.hpp"

#include "remap/slices.hpp"

#include <algorithm>

namespace xgrid {
namespace {

// fregrid's -1e20, where the type can hold it.
double default_marker(nc_type type) {
  switch (type) {
    case NC_BYTE: return NC_FILL_BYTE;
    case NC_UBYTE: return NC_FILL_UBYTE;
    case NC_SHORT: return NC_FILL_SHORT;
    case NC_USHORT: return NC_FILL_USHORT;
    case NC_INT:
    case NC_INT64: return NC_FILL_INT;
    case NC_UINT:
    case NC_UINT64: return NC_FILL_UINT;
    default: return -1e20;
  }
}

}  // namespace

Packing::Packing(const NetcdfFile& file, const Variable& variable)
    : is_integer_(variable.type != NC_FLOAT && variable.type != NC_DOUBLE) {
  for (const double scale : file.numbers(variable, "scale_factor")) scale_ = scale;
  for (const double offset : file.numbers(variable, "add_offset")) offset_ = offset;
  if (!std::isnormal(scale_) || !std::isfinite(offset_)) {
    file.fail(variable.name, " has a scale_factor of ", scale_, " and an add_offset of ", offset_);
  }
  for (const char* attribute : {"missing_value", "_FillValue"}) {
    for (const double marker : file.numbers(variable, attribute)) {
      markers_.push_back(variable.type == NC_FLOAT ? static_cast<float>(marker) : marker);
    }
  }
  if (file.text(variable, "_Unsigned") == "true") {
    wrap_ = variable.type == NC_BYTE    ? 0x1p8
            : variable.type == NC_SHORT ? 0x1p16
            : variable.type == NC_INT   ? 0x1p32
                                        : 0;
  }
  output_marker_ = markers_.empty() ? default_marker(variable.type) : markers_.front();
}

void Packing::unpack(std::span<double> numbers) const {
  for (const double marker : markers_)
    std::replace(numbers.begin(), numbers.end(), marker, missing);
  if (scale_ == 1 && offset_ == 0 && wrap_ == 0) return;
  for (double& number : numbers) number = (number < 0 ? number + wrap_ : number) * scale_ + offset_;
}

void Packing::pack(std::span<double> values) const {
  for (double& value : values) {
    double number = (value - offset_) / scale_;
    if (is_integer_) {
      // Truncated as in fregrid, but a mean of sevens that rounding left at 6.999... is 7.
      const double nearest = std::round(number);
      const double noise = 1e-13 * (std::fabs(number) + std::fabs(offset_ / scale_));
      number = std::fabs(number - nearest) <= noise ? nearest : std::trunc(number);
      // What the unsigned type cannot hold ends outside the signed one, which netCDF reports.
      if (number < 0 || (2 * number >= wrap_ && number < wrap_)) number -= wrap_;
    }
    value = std::isnan(value) ? output_marker_ : number;
  }
}

}  // namespace xgrid
