// Reading a netCDF file. Every failure throws assay::Error, naming the file and the cause.
#pragma once

#include <assay/failure.hpp>

#include <netcdf.h>

#include <filesystem>
#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace xgrid {

using Path = std::filesystem::path;
using Indices = std::vector<std::size_t>;

inline std::size_t product(const Indices& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), std::size_t{1}, std::multiplies());
}

// Room for strings that netCDF allocates.
struct LibraryStrings {
  std::vector<char*> each;

  explicit LibraryStrings(std::size_t count) : each(count) {}
  LibraryStrings(const LibraryStrings&) = delete;
  LibraryStrings& operator=(const LibraryStrings&) = delete;
  ~LibraryStrings() { nc_free_string(each.size(), each.data()); }
};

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
  bool is_wide() const { return type == NC_INT64 || type == NC_UINT64; }  // For a double.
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
  explicit NetcdfFile(const Path& path);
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
  // For calls of the library.
  int id() const { return id_; }
  void check(int status, const char* action, const std::string& object) const;

  std::optional<Variable> find(const std::string& name) const;
  Variable variable(const std::string& name) const;
  std::vector<Variable> variables() const;
  std::optional<Dimension> find_dimension(const std::string& name) const;
  Storage storage_of(const Variable& variable) const;
  // Attributes; Variable{} stands for the file itself. Empty if absent.
  std::string text(const Variable& owner, const char* attribute) const;
  std::vector<double> numbers(const Variable& owner, const char* attribute) const;
  std::optional<double> number(const Variable& owner, const char* attribute) const;  // The first.
  // With all the digits of 64-bit integers; empty also if it is text.
  std::vector<long double> exact_numbers(const Variable& owner, const char* attribute) const;
  // An attribute's type and length; NC_NAT and 0 if it is absent.
  std::pair<nc_type, std::size_t> describe(const Variable& owner, const char* attribute) const;

  void read(const Variable& variable, const Indices& start, const Indices& count, double* to) const;
  void read(const Variable& variable, const Indices& start, const Indices& count, int* to) const;
  // From the start of each dimension.
  std::vector<double> read_block(const Variable& variable, const Indices& count) const;
  // Has the library keep the chunks that a slice along these dimensions is in, for the next one.
  void cache_chunks(const Variable& variable, const Indices& horizontal) const;
  // The rows of a character array, without their padding.
  std::vector<std::string> read_rows(const Variable& variable) const;

 protected:
  // For the classic formats, whose default makes a system call for every 8 KiB.
  static constexpr std::size_t buffer_bytes = 1 << 17;

  struct NotOpened {};
  NetcdfFile(NotOpened tag, Path name);

  int id_ = -1;

 private:
  Dimension dimension(int id) const;

  Path name_;
};

}  // namespace xgrid
