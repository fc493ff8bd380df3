#include "files/netcdf.hpp"

#include "files/classic_length.hpp"

#include <assay/support/text.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace xgrid {
namespace {

std::string unpadded(std::string_view text) {
  return assay::trim(text.substr(0, text.find('\0')));
}

// HDF5 gives up on a sound file where the file system has no locks. So its locks are turned off,
// unless the user has decided on them, and then this returns true.
bool take_over_locking() {
  constexpr const char* variable = "HDF5_USE_FILE_LOCKING";
  static const bool is_ours = std::getenv(variable) == nullptr && setenv(variable, "FALSE", 0) == 0;
  return is_ours;
}

bool is_locked_by_writer(const Path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool is_locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return is_locked;
}

}  // namespace

Indices Variable::shape() const {
  Indices lengths;
  for (const Dimension& dimension : dimensions) lengths.push_back(dimension.length);
  return lengths;
}

NetcdfFile::NetcdfFile(NotOpened /*tag*/, Path name) : name_(std::move(name)) {
  take_over_locking();
}

NetcdfFile::NetcdfFile(const Path& path) : name_(path) {
  // The library would take some names for URLs, so it is given only true paths of plain files.
  std::error_code error;
  const Path real = std::filesystem::canonical(path, error);
  if (error) fail("cannot open it: ", error.message());
  if (!std::filesystem::is_regular_file(real)) fail("it is not a file");
  const std::uintmax_t length = std::filesystem::file_size(real);
  if (length == 0) fail("it is empty");
  if (length < classic_length(real)) {
    fail("it is truncated: its header describes more than its ", length, " bytes");
  }
  const bool has_own_locks = take_over_locking();
  if (has_own_locks && is_locked_by_writer(real)) fail("another program is still writing it");
  std::size_t buffer = buffer_bytes;
  const int status = nc__open(real.c_str(), NC_NOWRITE, &buffer, &id_);
  if (status == NC_NOERR) return;
  if (status != NC_EHDFERR) fail("cannot open it: ", nc_strerror(status));
  fail("cannot open it: ", nc_strerror(status), "; it is truncated or damaged",
       has_own_locks ? "" : ", or HDF5_USE_FILE_LOCKING asks for a lock that cannot be had");
}

NetcdfFile::NetcdfFile(NetcdfFile&& other) noexcept
    : id_(std::exchange(other.id_, -1)), name_(std::move(other.name_)) {}

NetcdfFile::~NetcdfFile() {
  if (id_ >= 0) nc_close(id_);  // A writer whose file matters has been through close().
}

void NetcdfFile::check(int status, const char* action, const std::string& object) const {
  if (status != NC_NOERR) fail("cannot ", action, " ", object, ": ", nc_strerror(status));
}

Dimension NetcdfFile::dimension(int id) const {
  std::array<char, NC_MAX_NAME + 1> name{};
  std::size_t length = 0;
  std::array<int, NC_MAX_DIMS> unlimited{};
  int count = 0;
  check(nc_inq_dim(id_, id, name.data(), &length), "read", "a dimension");
  check(nc_inq_unlimdims(id_, &count, nullptr), "read", "its dimensions");
  if (count > NC_MAX_DIMS) fail("it has too many unlimited dimensions");
  check(nc_inq_unlimdims(id_, &count, unlimited.data()), "read", "its dimensions");
  return {id, name.data(), length,
          std::count(unlimited.begin(), unlimited.begin() + count, id) > 0};
}

std::optional<Dimension> NetcdfFile::find_dimension(const std::string& name) const {
  int id = 0;
  const int status = nc_inq_dimid(id_, name.c_str(), &id);
  if (status == NC_EBADDIM) return {};
  check(status, "look for", name);
  return dimension(id);
}

std::optional<Variable> NetcdfFile::find(const std::string& name) const {
  Variable found{.id = 0, .name = name, .type = NC_NAT, .dimensions = {}};
  const int status = nc_inq_varid(id_, name.c_str(), &found.id);
  if (status == NC_ENOTVAR || status == NC_EBADNAME) return {};
  check(status, "look for", name);
  int rank = 0;
  check(nc_inq_var(id_, found.id, nullptr, &found.type, &rank, nullptr, nullptr), "describe", name);
  std::vector<int> ids(rank);
  check(nc_inq_vardimid(id_, found.id, ids.data()), "describe", name);
  for (const int id : ids) found.dimensions.push_back(dimension(id));
  return found;
}

Variable NetcdfFile::variable(const std::string& name) const {
  if (auto found = find(name)) return *found;
  fail("it has no variable '", name, "'");
}

std::vector<Variable> NetcdfFile::variables() const {
  int count = 0;
  check(nc_inq_nvars(id_, &count), "list", "its variables");
  std::vector<Variable> all;
  for (int id = 0; id < count; ++id) {
    std::array<char, NC_MAX_NAME + 1> name{};
    check(nc_inq_varname(id_, id, name.data()), "list", "its variables");
    all.push_back(variable(name.data()));
  }
  return all;
}

Storage NetcdfFile::storage_of(const Variable& variable) const {
  Storage storage;
  check(nc_inq_format(id_, &storage.format), "read", "its format");
  if (!storage.is_hdf5()) return storage;
  int shuffle = 0;
  int deflates = 0;
  int level = 0;
  check(nc_inq_var_deflate(id_, variable.id, &shuffle, &deflates, &level), "describe",
        variable.name);
  return {storage.format, deflates != 0 ? level : 0, shuffle != 0};
}

std::pair<nc_type, std::size_t> NetcdfFile::describe(const Variable& owner,
                                                     const char* attribute) const {
  std::pair<nc_type, std::size_t> found{NC_NAT, 0};
  const int status = nc_inq_att(id_, owner.id, attribute, &found.first, &found.second);
  if (status != NC_ENOTATT) check(status, "read", attribute);
  return found;
}

std::string NetcdfFile::text(const Variable& owner, const char* attribute) const {
  const auto [type, length] = describe(owner, attribute);
  std::string value;
  if (type == NC_CHAR) {
    value.resize(length);
    check(nc_get_att_text(id_, owner.id, attribute, value.data()), "read", attribute);
  } else if (type == NC_STRING) {
    LibraryStrings strings(length);
    check(nc_get_att_string(id_, owner.id, attribute, strings.each.data()), "read", attribute);
    for (const char* string : strings.each)
      value.append(string != nullptr ? string : "").append(" ");
  }
  return unpadded(value);
}

std::vector<double> NetcdfFile::numbers(const Variable& owner, const char* attribute) const {
  const auto [type, length] = describe(owner, attribute);
  if (type == NC_NAT) return {};
  std::vector<double> values(length);
  check(nc_get_att_double(id_, owner.id, attribute, values.data()), "read",
        owner.name + ":" + attribute);
  return values;
}

std::optional<double> NetcdfFile::number(const Variable& owner, const char* attribute) const {
  const std::vector<double> all = numbers(owner, attribute);
  return all.empty() ? std::nullopt : std::optional(all[0]);
}

std::vector<long double> NetcdfFile::exact_numbers(const Variable& owner,
                                                   const char* attribute) const {
  const auto [type, length] = describe(owner, attribute);
  const auto read_as = [&](auto values) {
    check(nc_get_att(id_, owner.id, attribute, values.data()), "read", attribute);
    return std::vector<long double>(values.begin(), values.end());
  };
  if (type == NC_INT64) return read_as(std::vector<std::int64_t>(length));
  if (type == NC_UINT64) return read_as(std::vector<std::uint64_t>(length));
  if (type == NC_CHAR || type == NC_STRING) return {};
  const std::vector<double> values = numbers(owner, attribute);
  return {values.begin(), values.end()};
}

void NetcdfFile::read(const Variable& variable, const Indices& start, const Indices& count,
                      double* to) const {
  check(nc_get_vara_double(id_, variable.id, start.data(), count.data(), to), "read",
        variable.name);
}

void NetcdfFile::read(const Variable& variable, const Indices& start, const Indices& count,
                      int* to) const {
  check(nc_get_vara_int(id_, variable.id, start.data(), count.data(), to), "read", variable.name);
}

std::vector<double> NetcdfFile::read_block(const Variable& variable, const Indices& count) const {
  double size = 1;
  for (const std::size_t length : count) size *= static_cast<double>(length);
  if (size > 0x1p35) fail(variable.name, " is too large to read");
  std::vector<double> values(product(count));
  read(variable, Indices(count.size()), count, values.data());
  return values;
}

void NetcdfFile::cache_chunks(const Variable& variable, const Indices& horizontal) const {
  if (!storage_of(variable).is_hdf5()) return;
  int layout = 0;
  Indices chunk(variable.dimensions.size());
  check(nc_inq_var_chunking(id_, variable.id, &layout, chunk.data()), "describe", variable.name);
  if (layout != NC_CHUNKED) return;
  // Once a chunk spans several indices, all that is read between two of them must stay.
  std::size_t chunks = 1;
  bool is_shared = false;
  for (std::size_t axis = 0; axis < chunk.size(); ++axis) {
    const bool is_horizontal = std::ranges::count(horizontal, axis) > 0;
    if (is_horizontal || is_shared)
      chunks *= (variable.dimensions[axis].length - 1) / chunk[axis] + 1;
    is_shared = is_shared || (!is_horizontal && chunk[axis] > 1);
  }
  std::size_t bytes = 0;
  check(nc_inq_type(id_, variable.type, nullptr, &bytes), "describe", variable.name);
  constexpr std::size_t most_bytes = std::size_t{1} << 29;
  bytes = is_shared ? std::min(bytes * chunks * product(chunk), most_bytes) : 0;
  check(nc_set_var_chunk_cache(id_, variable.id, bytes, 4 * std::min(chunks, most_bytes >> 12) + 1,
                               1),
        "cache", variable.name);
}

std::vector<std::string> NetcdfFile::read_rows(const Variable& variable) const {
  if (variable.type != NC_CHAR || variable.dimensions.empty()) {
    fail("'", variable.name, "' is not an array of characters");
  }
  const std::size_t width = variable.dimensions.back().length;
  std::string all(product(variable.shape()), '\0');
  check(nc_get_var_text(id_, variable.id, all.data()), "read", variable.name);
  std::vector<std::string> rows;
  for (std::size_t at = 0; at < all.size(); at += width) {
    rows.push_back(unpadded(std::string_view(all).substr(at, width)));
  }
  return rows;
}

}  // namespace xgrid
