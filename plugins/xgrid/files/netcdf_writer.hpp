#pragma once

#include "files/netcdf.hpp"

namespace xgrid {

// A new netCDF file: define, end_definitions, write, close.
class NetcdfWriter : public NetcdfFile {
 public:
  using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

  // Creates `path`, which is to become `name`.
  NetcdfWriter(const Path& path, Path name, const Storage& storage);

  bool can_copy(const Variable& variable) const;
  // A length of 0 is unlimited.
  Dimension add_dimension(const std::string& name, std::size_t length);
  Variable add_variable(const std::string& name, nc_type type, std::vector<Dimension> dimensions,
                        Attributes attributes = {});
  // Applies the Storage's compression, in chunks of this shape, each to be written whole.
  void compress(const Variable& variable, const Indices& chunk);
  void set_text(const Variable& owner, const char* attribute, const std::string& value);
  // Of the variable's own type.
  void set_number(const Variable& owner, const char* attribute, long double value);
  // Legal after end_definitions too.
  void remove_attribute(const Variable& owner, const char* attribute);
  void copy_attributes(const NetcdfFile& from, const Variable& theirs, const Variable& ours,
                       const std::vector<std::string_view>& except = {});
  void end_definitions();

  void write(const Variable& variable, const Indices& start, const Indices& count,
             const double* from);
  void write(const Variable& variable, const Indices& start, const Indices& count, const int* from);
  void write(const Variable& variable, const Indices& start, const Indices& count,
             const float* from);
  void write(const Variable& variable, std::span<const double> whole);
  void write_rows(const Variable& variable, const std::vector<std::string>& rows);
  // A block of another file's variable, to the start of ours.
  void copy_values(const NetcdfFile& from, const Variable& theirs, const Indices& start,
                   const Indices& count, const Variable& ours);
  void close();

 private:
  Storage storage_;
};

}  // namespace xgrid
