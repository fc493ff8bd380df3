#include "results/hdf5.hpp"
#include "results/result_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace assay::host {
namespace {

using hdf5::check;
using hdf5::Handle;
using Values = decltype(Column::values);

// `read` fills a buffer of `count` values, given their type in memory. A type that we never write
// gives no values.
template <class Read>
Values read_values(const Handle& stored_type, const Handle& space, Read read) {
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
    check(H5free_memory(text));
  }
  return texts;
}

template <class Info>
herr_t collect_name(hid_t /*parent*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<Names*>(names)->emplace_back(name);
  return 0;
}

Attributes read_attributes(hid_t object) {
  Names names;
  check(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name<H5A_info_t>, &names));
  Attributes attributes;
  for (const std::string& name : names) {
    const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
    const Values values =
        read_values(Handle(H5Aget_type(attribute)), Handle(H5Aget_space(attribute)),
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

Column read_column(hid_t group, const std::string& name) {
  const Handle dataset(H5Dopen2(group, name.c_str(), H5P_DEFAULT));
  const Attributes attributes = read_attributes(dataset);
  const auto read = [&](hid_t type, void* buffer) {
    return H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer);
  };
  return {name, attribute<std::string>(attributes, "role"),
          attribute<std::string>(attributes, "units"),
          read_values(Handle(H5Dget_type(dataset)), Handle(H5Dget_space(dataset)), read)};
}

Table read_table(hid_t file, const char* name) {
  const Handle group(H5Gopen2(file, name, H5P_DEFAULT));
  unsigned order = 0;  // A tool that copied the file may have dropped the order of creation.
  check(H5Pget_link_creation_order(Handle(H5Gget_create_plist(group)), &order));
  Names names;
  check(H5Literate(group, order != 0 ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, nullptr,
                   collect_name<H5L_info_t>, &names));
  Table table;
  for (const std::string& column : names) {
    table.columns.push_back(read_column(group, column));
    if (table.columns.back().size() != table.rows()) {
      fail("/{}/{} does not have one value for each row", name, column);
    }
  }
  return table;
}

Results read_file(const std::filesystem::path& path) {
  if (access(path.c_str(), R_OK) != 0) fail("{}", std::strerror(errno));
  if (!std::filesystem::is_regular_file(path) || check(H5Fis_hdf5(path.c_str())) == 0) {
    fail("it is not an HDF5 file");
  }
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::access_without_locks()));
  Attributes attributes = read_attributes(file);
  if (attribute<std::string>(attributes, "format") != format_name) {
    fail("it is an HDF5 file, but not one of Assay's results");
  }
  const auto version = attribute<std::int64_t>(attributes, "format_version");
  if (version > format_version) {
    fail("it has format version {}, and this runner reads up to {}", version, format_version);
  }
  return {std::move(attributes), read_table(file, "cases"), read_table(file, "samples"),
          read_table(file, "machines")};
}

}  // namespace

Results read_results(const std::filesystem::path& path) {
  hdf5::initialize();
  try {
    return read_file(path);
  } catch (const std::exception& error) {
    fail("cannot read {}: {}", path.string(), error.what());
  }
}

}  // namespace assay::host
