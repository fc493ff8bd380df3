// An open netCDF file. Every failure throws assay::Error, naming the file and the cause.
#pragma once

#include <assay/failure.hpp>

#include <netcdf.h>

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace xgrid {

using Path = std::filesystem::path;
using Indices = std::vector<std::size_t>;

struct Dimension {
  int id;
  std::string name;
  std::size_t length;
  bool is_unlimited;
};

struct Variable {
  int id = NC_GLOBAL;
  std::string name;
  nc_type type = NC_NAT;
  std::vector<Dimension> dimensions;

  Indices shape() const;
  bool is_numeric() const { return type >= NC_BYTE && type <= NC_UINT64 && type != NC_CHAR; }
};

// How a new file is stored. Compression needs one of the netCDF-4 formats.
struct Storage {
  int format = NC_FORMAT_NETCDF4_CLASSIC;
  int deflation = 0;
  bool shuffle = false;

  // The type itself, or double for numbers that the format lacks.
  nc_type nearest_to(nc_type type) const {
    const bool has_all = format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_64BIT_DATA;
    return type > NC_DOUBLE && type <= NC_UINT64 && !has_all ? NC_DOUBLE : type;
  }
  bool is_hdf5() const {
    return format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC;
  }
};

class NetcdfFile {
 public:
  using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

  // Opens it for reading.
  explicit NetcdfFile(const Path& path);
  // Creates `path`, which is to become `name`.
  NetcdfFile(const Path& path, Path name, const Storage& storage);
  NetcdfFile(NetcdfFile&& other) noexcept;
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;
  NetcdfFile& operator=(NetcdfFile&&) = delete;
  ~NetcdfFile();

  const Path& name() const { return name_; }
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... cause) const {
    throw assay::Error(name_.string(), ": ", cause...);
  }

  std::optional<Variable> find(const std::string& name) const;
  Variable variable(const std::string& name) const;
  std::optional<Dimension> find_dimension(const std::string& name) const;
  Storage storage_of(const Variable& variable) const;
  // Attributes; Variable{} stands for the file itself. Empty if absent or of another kind.
  std::string text(const Variable& owner, const char* attribute) const;
  std::vector<double> numbers(const Variable& owner, const char* attribute) const;

  void read(const Variable& variable, const Indices& start, const Indices& count, double* to) const;
  void read(const Variable& variable, const Indices& start, const Indices& count, int* to) const;
  // The rows of a character array, without their padding.
  std::vector<std::string> read_rows(const Variable& variable) const;

  bool can_copy(const Variable& variable) const;
  // A length of 0 is unlimited.
  Dimension add_dimension(const std::string& name, std::size_t length);
  Variable add_variable(const std::string& name, nc_type type, std::vector<Dimension> dimensions,
                        Attributes attributes = {});
  // Applies the Storage's compression, in chunks of this shape.
  void compress(const Variable& variable, const Indices& chunk);
  void set_text(const Variable& owner, const char* attribute, const std::string& value);
  void copy_attributes(const NetcdfFile& from, const Variable& theirs, const Variable& ours,
                       std::initializer_list<std::string_view> except = {});
  void end_definitions();

  void write(const Variable& variable, const Indices& start, const Indices& count,
             const double* from);
  void write(const Variable& variable, const Indices& start, const Indices& count, const int* from);
  void write(const Variable& variable, std::span<const double> whole);
  void write_rows(const Variable& variable, const std::vector<std::string>& rows);
  // A block of another file's variable, to the start of ours.
  void copy_values(const NetcdfFile& from, const Variable& theirs, const Indices& start,
                   const Indices& count, const Variable& ours);
  void close();

 private:
  void check(int status, const char* action, const std::string& object) const;
  Dimension dimension(int id) const;

  Path name_;
  Storage storage_;
  int id_ = -1;
};

}  // namespace xgrid
