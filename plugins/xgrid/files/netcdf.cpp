#include "files/netcdf.hpp"

#include "files/classic_length.hpp"

#include <assay/support/text.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace xgrid {
namespace {

using NameBuffer = std::array<char, NC_MAX_NAME + 1>;

std::size_t product(const Indices& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), std::size_t{1}, std::multiplies());
}

std::string unpadded(std::string_view text) {
  return assay::trim(text.substr(0, text.find('\0')));
}

// Room for strings that the library allocates.
struct Strings {
  std::vector<char*> each;

  explicit Strings(std::size_t count) : each(count) {}
  Strings(const Strings&) = delete;
  Strings& operator=(const Strings&) = delete;
  ~Strings() { nc_free_string(each.size(), each.data()); }
};

int creation_mode(int format) {
  switch (format) {
    case NC_FORMAT_64BIT_OFFSET: return NC_64BIT_OFFSET;
    case NC_FORMAT_64BIT_DATA: return NC_64BIT_DATA;
    case NC_FORMAT_NETCDF4: return NC_NETCDF4;
    case NC_FORMAT_NETCDF4_CLASSIC: return NC_NETCDF4 | NC_CLASSIC_MODEL;
    default: return NC_CLOBBER;
  }
}

}  // namespace

Indices Variable::shape() const {
  Indices lengths;
  for (const Dimension& dimension : dimensions) lengths.push_back(dimension.length);
  return lengths;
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
  const int status = nc_open(real.c_str(), NC_NOWRITE, &id_);
  if (status == NC_NOERR) return;
  fail("cannot open it: ", nc_strerror(status),
       status == NC_EHDFERR ? "; it is truncated or damaged, or still being written" : "");
}

NetcdfFile::NetcdfFile(const Path& path, Path name, const Storage& storage)
    : name_(std::move(name)), storage_(storage) {
  check(nc_create(path.c_str(), creation_mode(storage.format), &id_), "create", "it");
}

NetcdfFile::NetcdfFile(NetcdfFile&& other) noexcept
    : name_(std::move(other.name_)), storage_(other.storage_), id_(std::exchange(other.id_, -1)) {}

NetcdfFile::~NetcdfFile() {
  if (id_ >= 0) nc_close(id_);  // A file whose contents matter has been through close().
}

void NetcdfFile::close() {
  check(nc_close(std::exchange(id_, -1)), "finish", "it");
}

void NetcdfFile::check(int status, const char* action, const std::string& object) const {
  if (status != NC_NOERR) fail("cannot ", action, " ", object, ": ", nc_strerror(status));
}

Dimension NetcdfFile::dimension(int id) const {
  NameBuffer name{};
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

std::string NetcdfFile::text(const Variable& owner, const char* attribute) const {
  nc_type type = NC_NAT;
  std::size_t length = 0;
  const int status = nc_inq_att(id_, owner.id, attribute, &type, &length);
  if (status == NC_ENOTATT) return {};
  check(status, "read", attribute);
  std::string value;
  if (type == NC_CHAR) {
    value.resize(length);
    check(nc_get_att_text(id_, owner.id, attribute, value.data()), "read", attribute);
  } else if (type == NC_STRING) {
    Strings strings(length);
    check(nc_get_att_string(id_, owner.id, attribute, strings.each.data()), "read", attribute);
    for (const char* string : strings.each)
      value.append(string != nullptr ? string : "").append(" ");
  }
  return unpadded(value);
}

std::vector<double> NetcdfFile::numbers(const Variable& owner, const char* attribute) const {
  nc_type type = NC_NAT;
  std::size_t length = 0;
  const int status = nc_inq_att(id_, owner.id, attribute, &type, &length);
  if (status == NC_ENOTATT) return {};
  check(status, "read", attribute);
  std::vector<double> values(length);
  check(nc_get_att_double(id_, owner.id, attribute, values.data()), "read",
        owner.name + ":" + attribute);
  return values;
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

bool NetcdfFile::can_copy(const Variable& variable) const {
  return variable.type <= (storage_.format == NC_FORMAT_NETCDF4 ? NC_STRING : NC_UINT64);
}

Dimension NetcdfFile::add_dimension(const std::string& name, std::size_t length) {
  int id = 0;
  check(nc_def_dim(id_, name.c_str(), length, &id), "define", name);
  return {id, name, length, length == 0};
}

Variable NetcdfFile::add_variable(const std::string& name, nc_type type,
                                  std::vector<Dimension> dimensions, Attributes attributes) {
  std::vector<int> ids;
  for (const Dimension& dimension : dimensions) ids.push_back(dimension.id);
  Variable added{0, name, storage_.nearest_to(type), std::move(dimensions)};
  check(nc_def_var(id_, name.c_str(), added.type, static_cast<int>(ids.size()), ids.data(),
                   &added.id),
        "define", name);
  for (const auto& [attribute, value] : attributes) set_text(added, attribute, value);
  return added;
}

void NetcdfFile::compress(const Variable& variable, const Indices& chunk) {
  if (!storage_.is_hdf5() || storage_.deflation == 0) return;
  check(nc_def_var_chunking(id_, variable.id, NC_CHUNKED, chunk.data()), "compress", variable.name);
  check(nc_def_var_deflate(id_, variable.id, storage_.shuffle ? 1 : 0, 1, storage_.deflation),
        "compress", variable.name);
}

void NetcdfFile::set_text(const Variable& owner, const char* attribute, const std::string& value) {
  check(nc_put_att_text(id_, owner.id, attribute, value.size(), value.data()), "write", attribute);
}

void NetcdfFile::copy_attributes(const NetcdfFile& from, const Variable& theirs,
                                 const Variable& ours,
                                 std::initializer_list<std::string_view> except) {
  int count = 0;
  from.check(nc_inq_varnatts(from.id_, theirs.id, &count), "describe", theirs.name);
  for (int index = 0; index < count; ++index) {
    NameBuffer name{};
    nc_type type = NC_NAT;
    std::size_t length = 0;
    from.check(nc_inq_attname(from.id_, theirs.id, index, name.data()), "describe", theirs.name);
    from.check(nc_inq_att(from.id_, theirs.id, name.data(), &type, &length), "read", name.data());
    if (std::find(except.begin(), except.end(), name.data()) != except.end()) continue;
    if (type == NC_STRING && storage_.format != NC_FORMAT_NETCDF4) {
      set_text(ours, name.data(), from.text(theirs, name.data()));
      continue;
    }
    if (storage_.nearest_to(type) != type) {
      const std::vector<double> values = from.numbers(theirs, name.data());
      check(nc_put_att_double(id_, ours.id, name.data(), NC_DOUBLE, length, values.data()), "write",
            name.data());
      continue;
    }
    check(nc_copy_att(from.id_, theirs.id, name.data(), id_, ours.id), "copy",
          theirs.name + ":" + name.data());
  }
}

void NetcdfFile::end_definitions() {
  int earlier_mode = 0;
  check(nc_set_fill(id_, NC_NOFILL, &earlier_mode), "define", "it");  // Every value is written.
  check(nc_enddef(id_), "define", "it");
}

void NetcdfFile::write(const Variable& variable, const Indices& start, const Indices& count,
                       const double* from) {
  check(nc_put_vara_double(id_, variable.id, start.data(), count.data(), from), "write",
        variable.name);
}

void NetcdfFile::write(const Variable& variable, const Indices& start, const Indices& count,
                       const int* from) {
  check(nc_put_vara_int(id_, variable.id, start.data(), count.data(), from), "write",
        variable.name);
}

void NetcdfFile::write(const Variable& variable, std::span<const double> whole) {
  if (whole.size() != product(variable.shape())) fail("the wrong size for ", variable.name);
  write(variable, Indices(variable.dimensions.size()), variable.shape(), whole.data());
}

void NetcdfFile::write_rows(const Variable& variable, const std::vector<std::string>& rows) {
  const std::size_t width = variable.dimensions.back().length;
  std::string all;
  for (const std::string& row : rows) {
    if (row.size() >= width) fail("'", row, "' is too long for ", variable.name);
    all += row + std::string(width - row.size(), '\0');
  }
  all.resize(product(variable.shape()));
  check(nc_put_var_text(id_, variable.id, all.data()), "write", variable.name);
}

void NetcdfFile::copy_values(const NetcdfFile& from, const Variable& theirs, const Indices& start,
                             const Indices& count, const Variable& ours) {
  const Indices origin(count.size());
  std::vector<double> numbers(product(count));  // No plain type is larger.
  if (ours.type != theirs.type) {
    from.read(theirs, start, count, numbers.data());
    write(ours, origin, count, numbers.data());
    return;
  }
  Strings strings(theirs.type == NC_STRING ? numbers.size() : 0);
  void* room = theirs.type == NC_STRING ? static_cast<void*>(strings.each.data()) : numbers.data();
  from.check(nc_get_vara(from.id_, theirs.id, start.data(), count.data(), room), "read",
             theirs.name);
  check(nc_put_vara(id_, ours.id, origin.data(), count.data(), room), "write", ours.name);
}

}  // namespace xgrid
