#include "files/netcdf_writer.hpp"

#include <algorithm>
#include <array>

namespace xgrid {
namespace {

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

NetcdfWriter::NetcdfWriter(const Path& path, Path name, const Storage& storage)
    : NetcdfFile(NotOpened{}, std::move(name)), storage_(storage) {
  std::size_t buffer = buffer_bytes;
  check(nc__create(path.c_str(), creation_mode(storage.format), 0, &buffer, &id_), "create", "it");
}

bool NetcdfWriter::can_copy(const Variable& variable) const {
  return variable.type <= (storage_.format == NC_FORMAT_NETCDF4 ? NC_STRING : NC_UINT64);
}

Dimension NetcdfWriter::add_dimension(const std::string& name, std::size_t length) {
  int id = 0;
  check(nc_def_dim(id_, name.c_str(), length, &id), "define", name);
  return {id, name, length, length == 0};
}

Variable NetcdfWriter::add_variable(const std::string& name, nc_type type,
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

void NetcdfWriter::compress(const Variable& variable, const Indices& chunk) {
  const bool grows = std::ranges::any_of(variable.dimensions, &Dimension::is_unlimited);
  if (!storage_.is_hdf5() || (storage_.deflation == 0 && !grows)) return;
  check(nc_def_var_chunking(id_, variable.id, NC_CHUNKED, chunk.data()), "compress", variable.name);
  // Each chunk is written whole, so a cache would only hold memory.
  check(nc_set_var_chunk_cache(id_, variable.id, 1, 1, 1), "compress", variable.name);
  if (storage_.deflation == 0) return;
  check(nc_def_var_deflate(id_, variable.id, storage_.shuffle ? 1 : 0, 1, storage_.deflation),
        "compress", variable.name);
}

void NetcdfWriter::set_text(const Variable& owner, const char* attribute,
                            const std::string& value) {
  check(nc_put_att_text(id_, owner.id, attribute, value.size(), value.data()), "write", attribute);
}

void NetcdfWriter::set_number(const Variable& owner, const char* attribute, long double value) {
  const auto put = [&](auto function, auto number) {
    check(function(id_, owner.id, attribute, owner.type, 1, &number), "write", attribute);
  };
  if (owner.type == NC_INT64) {
    put(nc_put_att_longlong, static_cast<long long>(value));
  } else if (owner.type == NC_UINT64) {
    put(nc_put_att_ulonglong, static_cast<unsigned long long>(value));
  } else {
    put(nc_put_att_double, static_cast<double>(value));
  }
}

void NetcdfWriter::remove_attribute(const Variable& owner, const char* attribute) {
  check(nc_redef(id_), "remove", attribute);
  check(nc_del_att(id_, owner.id, attribute), "remove", attribute);
  check(nc_enddef(id_), "remove", attribute);
}

void NetcdfWriter::copy_attributes(const NetcdfFile& from, const Variable& theirs,
                                   const Variable& ours,
                                   const std::vector<std::string_view>& except) {
  int count = 0;
  from.check(nc_inq_varnatts(from.id(), theirs.id, &count), "describe", theirs.name);
  for (int index = 0; index < count; ++index) {
    std::array<char, NC_MAX_NAME + 1> name{};
    from.check(nc_inq_attname(from.id(), theirs.id, index, name.data()), "describe", theirs.name);
    const auto [type, length] = from.describe(theirs, name.data());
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
    check(nc_copy_att(from.id(), theirs.id, name.data(), id_, ours.id), "copy",
          theirs.name + ":" + name.data());
  }
}

void NetcdfWriter::end_definitions() {
  int earlier_mode = 0;
  check(nc_set_fill(id_, NC_NOFILL, &earlier_mode), "define", "it");  // Every value is written.
  check(nc_enddef(id_), "define", "it");
}

void NetcdfWriter::write(const Variable& variable, const Indices& start, const Indices& count,
                         const double* from) {
  check(nc_put_vara_double(id_, variable.id, start.data(), count.data(), from), "write",
        variable.name);
}

void NetcdfWriter::write(const Variable& variable, const Indices& start, const Indices& count,
                         const int* from) {
  check(nc_put_vara_int(id_, variable.id, start.data(), count.data(), from), "write",
        variable.name);
}

void NetcdfWriter::write(const Variable& variable, const Indices& start, const Indices& count,
                         const float* from) {
  check(nc_put_vara_float(id_, variable.id, start.data(), count.data(), from), "write",
        variable.name);
}

void NetcdfWriter::write(const Variable& variable, std::span<const double> whole) {
  if (whole.size() != product(variable.shape())) fail("the wrong size for ", variable.name);
  write(variable, Indices(variable.dimensions.size()), variable.shape(), whole.data());
}

void NetcdfWriter::write_rows(const Variable& variable, const std::vector<std::string>& rows) {
  const std::size_t width = variable.dimensions.back().length;
  std::string all;
  for (const std::string& row : rows) {
    if (row.size() >= width) fail("'", row, "' is too long for ", variable.name);
    all += row + std::string(width - row.size(), '\0');
  }
  all.resize(product(variable.shape()));
  check(nc_put_var_text(id_, variable.id, all.data()), "write", variable.name);
}

void NetcdfWriter::copy_values(const NetcdfFile& from, const Variable& theirs, const Indices& start,
                               const Indices& count, const Variable& ours) {
  const Indices origin(count.size());
  std::vector<double> numbers(product(count));  // No plain type is larger.
  if (ours.type != theirs.type) {
    from.read(theirs, start, count, numbers.data());
    write(ours, origin, count, numbers.data());
    return;
  }
  LibraryStrings strings(theirs.type == NC_STRING ? numbers.size() : 0);
  void* room = theirs.type == NC_STRING ? static_cast<void*>(strings.each.data()) : numbers.data();
  from.check(nc_get_vara(from.id(), theirs.id, start.data(), count.data(), room), "read",
             theirs.name);
  check(nc_put_vara(id_, ours.id, origin.data(), count.data(), room), "write", ours.name);
}

void NetcdfWriter::close() {
  check(nc_close(std::exchange(id_, -1)), "finish", "it");
}

}  // namespace xgrid
