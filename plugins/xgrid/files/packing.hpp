#pragma once

#include "files/netcdf_writer.hpp"

#include <cmath>
#include <limits>

namespace xgrid {

// Between a variable's stored numbers and its values, in which missing ones are NaN.
class Packing {
 public:
  // `leading` are the variable's dimensions that are not horizontal.
  Packing(const NetcdfFile& file, const Variable& variable, const Indices& leading);

  // Returns false if a value is infinite.
  bool read(const NetcdfFile& file, const Variable& variable, const Indices& start,
            const Indices& count, std::span<double> values) const;
  // `variable` may have a wider type than the one that this was made for.
  void write(NetcdfWriter& file, const Variable& variable, const Indices& start,
             const Indices& count, std::span<const double> values) const;
  // What a value that is present reads as, once it has been written.
  double as_written(double value) const { return pack(value) * scale_ + offset_; }

  // What is stored for a missing value, and whether an attribute says so.
  long double marker() const;
  bool is_marked() const { return is_marked_; }
  // If so, any number of the type may be a value, even the marker.
  bool lacks_spare_number() const { return markers_.empty(); }
  bool is_stored_as_marker(double value) const { return pack(value) == output_marker_; }
  bool has_range() const { return std::isfinite(range_.least) || std::isfinite(range_.most); }

 private:
  struct Range {
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();

    bool holds(double number) const { return number >= least && number <= most; }
  };
  template <class Number>
  struct PlainPacker;

  bool is_scaled() const { return scale_ != 1 || offset_ != 0; }
  void find_markers(const NetcdfFile& file, const Variable& variable);
  void find_range(const NetcdfFile& file, const Variable& variable, const Indices& leading);
  void choose_range(const NetcdfFile& file, const Variable& variable, const Indices& leading,
                    Range unpacked, bool has_other_type);
  long double as_stored(long double number) const;
  template <class Number>
  Number as_signed(Number number) const;
  bool is_marker(long double number) const;
  double pack(double value) const;
  template <class Number>
  bool unpack(const Number* numbers, std::span<double> values) const;
  template <class Number>
  void write_as(NetcdfWriter& file, const Variable& variable, const Indices& start,
                const Indices& count, std::span<const double> values) const;

  nc_type type_;
  double scale_ = 1;
  double offset_ = 0;
  // 2^bits, if a signed type stands in for an unsigned one. The numbers below are unsigned then.
  double wrap_ = 0;
  std::vector<long double> markers_;  // Which holds any 64-bit integer.
  long double output_marker_ = 0;
  bool is_marked_ = false;
  Range range_;
};

}  // namespace xgrid
