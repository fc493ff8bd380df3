#include "store/hdf5.hpp"
#include "store/result_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <memory_resource>

namespace assay::host {
namespace {

using hdf5::check;
using hdf5::Handle;
using Values = decltype(Column::values);

// Numbers of either kind, or variable-length text. A type that we never write gives no values.
// `read` fills a buffer, given its type in memory; with `in_arena`, its texts need no freeing.
template <class Read>
Values read_values(const Handle& stored_type, const Handle& space, bool in_arena, Read read) {
  const auto count = static_cast<std::size_t>(check(H5Sget_simple_extent_npoints(space)));
  const auto read_as = [&](hid_t type, auto values) {
    if (count > 0) check(read(type, static_cast<void*>(values.data())));
    return values;
  };
  const H5T_class_t kind = check(H5Tget_class(stored_type));
  if (kind == H5T_INTEGER) return read_as(H5T_NATIVE_INT64, Integers(count));
  if (kind == H5T_FLOAT) return read_as(H5T_NATIVE_DOUBLE, Reals(count));
  Texts texts;
  if (kind != H5T_STRING || check(H5Tis_variable_str(stored_type)) == 0) return texts;
  texts.reserve(count);
  for (char* text : read_as(hdf5::text_type(), std::vector<char*>(count))) {
    texts.emplace_back(text != nullptr ? text : "");
    if (!in_arena) check(H5free_memory(text));
  }
  return texts;
}

Attributes read_attributes(hid_t object) {
  Names names;
  check(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, hdf5::collect_name<H5A_info_t>,
                    &names));
  Attributes attributes;
  for (const std::string& name : names) {
    const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
    const Values values =
        read_values(Handle(H5Aget_type(attribute)), Handle(H5Aget_space(attribute)), false,
                    [&](hid_t type, void* buffer) { return H5Aread(attribute, type, buffer); });
    if (const auto* texts = std::get_if<Texts>(&values); texts != nullptr && texts->size() == 1) {
      attributes[name] = texts->front();
    }
    if (const auto* ints = std::get_if<Integers>(&values); ints != nullptr && ints->size() == 1) {
      attributes[name] = ints->front();
    }
  }
  return attributes;
}

void* allocate_text(std::size_t bytes, void* arena) noexcept {
  try {
    return static_cast<std::pmr::memory_resource*>(arena)->allocate(bytes, 1);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

Values read_dataset(const Handle& dataset) {
  // A malloc and a free for each text would take a quarter of the time of reading.
  std::pmr::monotonic_buffer_resource arena;
  const Handle transfer(H5Pcreate(H5P_DATASET_XFER));
  check(H5Pset_vlen_mem_manager(
      transfer, allocate_text, &arena, [](void*, void*) {}, nullptr));
  return read_values(Handle(H5Dget_type(dataset)), Handle(H5Dget_space(dataset)), true,
                     [&](hid_t type, void* buffer) {
                       return H5Dread(dataset, type, H5S_ALL, H5S_ALL, transfer, buffer);
                     });
}

Table read_table(hid_t file, const char* name, const ColumnFilter& is_wanted) {
  if (check(H5Lexists(file, name, H5P_DEFAULT)) == 0) fail("it has no /{}", name);
  const Handle group(H5Gopen2(file, name, H5P_DEFAULT));
  Table table;
  for (const std::string& column : hdf5::members_of(group)) {
    const Handle dataset(H5Dopen2(group, column.c_str(), H5P_DEFAULT));
    const Attributes attributes = read_attributes(dataset);
    const auto role = attributes.text("role");
    if (is_wanted && !is_wanted(column, role)) continue;
    table.columns.push_back({column, role, attributes.text("units"), read_dataset(dataset)});
    if (table.columns.back().size() != table.rows()) {
      fail("/{}/{} does not have one value for each row", name, column);
    }
  }
  return table;
}

// Those that the views cannot do without.
void check_columns(const Results& results) {
  for (const char* name : {"plugin", "variant", "status", "message", "run_chosen"})
    results.cases.get<Texts>(name);
  for (const char* name : {"median_s", "ci_low_s", "ci_high_s"}) results.cases.get<Reals>(name);
  results.cases.get<Integers>("case");
  results.samples.get<Integers>("case");
  results.samples.get<Reals>("time_s");
}

// Returns read(file, attributes).
template <class Read>
auto read_checked(const fs::path& path, Read read) try {
  const auto lock = hdf5::enter();
  if (access(path.c_str(), R_OK) != 0) fail("{}", std::strerror(errno));
  if (!fs::is_regular_file(path) || check(H5Fis_hdf5(path.c_str())) == 0) {
    fail("it is not an HDF5 file");
  }
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::access_without_locks()));
  Attributes attributes = read_attributes(file);
  if (attributes.text("format") != format_name) {
    fail("it is an HDF5 file, but not one of Assay's results");
  }
  const auto version = attributes.number("format_version");
  if (version > format_version) {
    fail("it has format version {}, and this runner reads up to {}", version, format_version);
  }
  if (version < 1) fail("it does not say which format version it has");
  return read(file, std::move(attributes));
} catch (const std::exception& error) {
  fail("cannot read {}: {}", path.string(), error.what());
}

}  // namespace

Results read_results(const fs::path& path, const ColumnFilter& is_wanted) {
  return read_checked(path, [&](hid_t file, Attributes attributes) {
    Results results{std::move(attributes), read_table(file, "cases", is_wanted),
                    read_table(file, "samples", is_wanted), read_table(file, "machines", nullptr)};
    if (!is_wanted && check(H5Lexists(file, "kernels", H5P_DEFAULT)) > 0)
      results.kernels = read_table(file, "kernels", nullptr);
    check_columns(results);
    return results;
  });
}

Attributes read_file_attributes(const fs::path& path) {
  return read_checked(path, [](hid_t, Attributes attributes) { return attributes; });
}

}  // namespace assay::host
