// What attributes mean, by the CF conventions and by the habits of GFDL's FMS.
#pragma once

#include "files/netcdf.hpp"
#include "remap/slices.hpp"

namespace xgrid {

// 'X', 'Y', 'Z' or 'T' as the coordinate variable says or implies; otherwise 'N'.
char axis_of(const NetcdfFile& file, const Dimension& dimension);
bool is_horizontal_axis(const NetcdfFile& file, const Dimension& dimension);

// Whether FMS wrote it, or fregrid has had it. Its valid_range is then only advice.
bool is_from_fms(const NetcdfFile& file, const Variable& variable);

// The words of an attribute such as "a, b" or "ap: a b: b", without the keys.
std::vector<std::string> names_in(const std::string& attribute);
// The word after "key:" in one such as "area: mean time: point"; in "lat: area: sum" too.
std::string word_after(const std::string& attribute, const std::string& key);

// How cell_methods says that a field's cells combine: `sums`, `largest`, `smallest`, or 0 for a
// mean. Throws for a statistic that cannot be had from its parts.
Recipe combination_of(const NetcdfFile& file, const Variable& field,
                      std::span<const Dimension> horizontal);

// Whether the file says that this measure is kept elsewhere, as CMIP's do.
bool is_external(const NetcdfFile& file, const Variable& field, const std::string& measure);

}  // namespace xgrid
