#pragma once

#include "files/netcdf.hpp"

namespace xgrid {

// Between a variable's stored numbers and its values, in which missing ones are NaN.
class Packing {
 public:
  Packing(const NetcdfFile& file, const Variable& variable);

  void unpack(std::span<double> numbers) const;
  void pack(std::span<double> values) const;

 private:
  double scale_ = 1;
  double offset_ = 0;
  bool is_integer_;
  double wrap_ = 0;  // 2^bits, if a signed type stands in for an unsigned one.
  std::vector<double> markers_;
  double output_marker_;
};

}  // namespace xgrid
