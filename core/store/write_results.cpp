#include "store/hdf5.hpp"
#include "store/result_file.hpp"

#include <hdf5_hl.h>

#include <span>

namespace assay::host {
namespace {

using hdf5::check;
using hdf5::Handle;
using hdf5::make_group;
using hdf5::write_dataset;

void write_attribute(hid_t object, const std::string& name, hid_t type, const void* value) {
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle attribute(H5Acreate2(object, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute, type, value));
}

void write_attribute(hid_t object, const std::string& name, std::int64_t value) {
  write_attribute(object, name, H5T_NATIVE_INT64, &value);
}

void write_attribute(hid_t object, const std::string& name, const std::string& value) {
  const std::string valid = valid_utf8(value);
  const char* text = valid.c_str();
  write_attribute(object, name, hdf5::text_type(), static_cast<const void*>(&text));
}

Handle write_values(hid_t group, const std::string& name, const Integers& values) {
  return write_dataset(group, name, H5T_NATIVE_INT64, {values.size()}, values.data());
}

Handle write_values(hid_t group, const std::string& name, const Reals& values) {
  return write_dataset(group, name, H5T_NATIVE_DOUBLE, {values.size()}, values.data());
}

Handle write_values(hid_t group, const std::string& name, Texts values) {
  std::vector<const char*> pointers;
  pointers.reserve(values.size());
  for (std::string& text : values) {
    text = valid_utf8(text);
    pointers.push_back(text.c_str());
  }
  return write_dataset(group, name, hdf5::text_type(), {values.size()},
                       static_cast<const void*>(pointers.data()));
}

Handle write_column(hid_t group, const Column& column) {
  Handle dataset = std::visit(
      [&](const auto& values) { return write_values(group, column.name, values); }, column.values);
  write_attribute(dataset, "role", column.role);
  if (!column.units.empty()) write_attribute(dataset, "units", column.units);
  return dataset;
}

void write_table(hid_t file, const char* name, const Table& table) {
  const Handle group = make_group(file, name);
  Handle scale = write_column(group, table.columns.at(0));
  check(H5DSset_scale(scale, table.columns[0].name.c_str()));
  for (const Column& column : std::span(table.columns).subspan(1)) {
    Handle dataset = write_column(group, column);
    check(H5DSattach_scale(dataset, scale, 0));
    dataset.close();
  }
  scale.close();
}

}  // namespace

void write_results(const fs::path& path, const Results& results, const Outputs& outputs) {
  const auto lock = hdf5::enter();
  Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, hdf5::access_without_locks()));
  Attributes attributes = results.attributes;
  attributes["format"] = format_name;
  attributes["format_version"] = format_version;
  for (const auto& attribute : attributes) {
    std::visit([&](const auto& value) { write_attribute(file, attribute.first, value); },
               attribute.second);
  }
  write_table(file, "cases", results.cases);
  write_table(file, "samples", results.samples);
  write_table(file, "machines", results.machines);
  if (results.kernels.rows() > 0) write_table(file, "kernels", results.kernels);
  outputs.write(file);
  file.close();
}

}  // namespace assay::host
