#include "results/hdf5.hpp"
#include "results/result_file.hpp"

#include <assay/abi.h>

#include <hdf5_hl.h>

#include <span>

namespace assay::host {
namespace {

using hdf5::check;
using hdf5::Handle;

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

// Readers list a group's members in the order in which they were made.
Handle make_group(hid_t parent, const std::string& name) {
  const Handle creation(H5Pcreate(H5P_GROUP_CREATE));
  check(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
  return Handle(H5Gcreate2(parent, name.c_str(), H5P_DEFAULT, creation, H5P_DEFAULT));
}

Handle write_dataset(hid_t group, const std::string& name, hid_t type,
                     const std::vector<hsize_t>& shape, const void* data) {
  const Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
  Handle dataset(
      H5Dcreate2(group, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  if (!contains(shape, 0U)) check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
  return dataset;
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

hid_t element_type(std::uint32_t element) {
  switch (element) {
    case ASSAY_INT8: return H5T_NATIVE_INT8;
    case ASSAY_INT16: return H5T_NATIVE_INT16;
    case ASSAY_INT32: return H5T_NATIVE_INT32;
    case ASSAY_INT64: return H5T_NATIVE_INT64;
    case ASSAY_UINT8: return H5T_NATIVE_UINT8;
    case ASSAY_UINT16: return H5T_NATIVE_UINT16;
    case ASSAY_UINT32: return H5T_NATIVE_UINT32;
    case ASSAY_UINT64: return H5T_NATIVE_UINT64;
    case ASSAY_FLOAT32: return H5T_NATIVE_FLOAT;
    case ASSAY_FLOAT64: return H5T_NATIVE_DOUBLE;
    default: fail("unknown element type {:#x}", element);
  }
}

void write_outputs(hid_t file, const std::vector<CaseOutput>& outputs) {
  const Handle all = make_group(file, "outputs");
  for (const auto& [case_number, array] : outputs) {
    const std::string name = std::to_string(case_number);
    const Handle group = check(H5Lexists(all, name.c_str(), H5P_DEFAULT)) > 0
                             ? Handle(H5Gopen2(all, name.c_str(), H5P_DEFAULT))
                             : make_group(all, name);
    write_dataset(group, array->name, element_type(array->element),
                  {array->shape.begin(), array->shape.end()}, array->bytes.data())
        .close();
  }
}

}  // namespace

void write_results(const std::filesystem::path& path, const Results& results,
                   const std::vector<CaseOutput>& outputs) {
  hdf5::initialize();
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
  write_outputs(file, outputs);
  file.close();
}

}  // namespace assay::host
