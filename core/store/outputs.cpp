#include "store/outputs.hpp"

#include "common/elements.hpp"
#include "common/errors.hpp"

#include <fcntl.h>

#include <charconv>

namespace assay::host {
namespace {

hid_t native_type(std::uint32_t element) {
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

// Those that HDF5 lacks are built as h5py builds them, so that it reads them as NumPy's.
hdf5::Handle element_type(std::uint32_t element) {
  if (element == ASSAY_FLOAT16) {
    hdf5::Handle half(H5Tcopy(H5T_NATIVE_FLOAT));
    hdf5::check(H5Tset_fields(half, 15, 10, 5, 0, 10));
    hdf5::check(H5Tset_size(half, 2));
    hdf5::check(H5Tset_ebias(half, 15));
    return half;
  }
  if (element == ASSAY_BOOL) {
    hdf5::Handle truth(H5Tenum_create(H5T_NATIVE_INT8));
    for (const std::int8_t value : {0, 1})
      hdf5::check(H5Tenum_insert(truth, value == 0 ? "FALSE" : "TRUE", &value));
    return truth;
  }
  if (!is_complex(element)) return hdf5::Handle(H5Tcopy(native_type(element)));
  hdf5::Handle pair(H5Tcreate(H5T_COMPOUND, element_size(element)));
  const hid_t part = native_type(Numbers(element, {}).type);
  hdf5::check(H5Tinsert(pair, "r", 0, part));
  hdf5::check(H5Tinsert(pair, "i", element_size(element) / 2, part));
  return pair;
}

void write_array(hid_t group, const SavedArray& array) {
  const std::vector<hsize_t> shape(array.shape.begin(), array.shape.end());
  hdf5::write_dataset(group, array.name, element_type(array.element), shape, array.bytes.data())
      .close();
}

// HDF5 would let the workers inherit it, and with it the disk space of a file that is gone.
void close_on_exec(hid_t file) {
  void* descriptor = nullptr;
  hdf5::check(H5Fget_vfd_handle(file, H5P_DEFAULT, &descriptor));
  fcntl(*static_cast<int*>(descriptor), F_SETFD, FD_CLOEXEC);
}

}  // namespace

void Outputs::add(std::int64_t number, std::vector<SavedArray> arrays) {
  if (!arrays.empty()) cases_[number] = std::move(arrays);
}

void Outputs::add_stored(const fs::path& path, const std::function<bool(std::int64_t)>& is_wanted) {
  const auto lock = hdf5::enter();
  const hdf5::Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::access_without_locks()));
  close_on_exec(file);
  if (hdf5::check(H5Lexists(file, "outputs", H5P_DEFAULT)) == 0) return;
  const auto group = std::make_shared<const hdf5::Handle>(H5Gopen2(file, "outputs", H5P_DEFAULT));
  for (const std::string& name : hdf5::members_of(*group)) {
    std::int64_t number = -1;
    std::from_chars(name.data(), name.data() + name.size(), number);
    if (std::to_string(number) == name && is_wanted(number)) cases_[number] = group;
  }
}

void Outputs::write(hid_t file) const {
  const hdf5::Handle all = hdf5::make_group(file, "outputs");
  for (const auto& [number, source] : cases_) {
    const std::string name = std::to_string(number);
    const hdf5::Handle group = hdf5::make_group(all, name);
    if (const auto* arrays = std::get_if<std::vector<SavedArray>>(&source)) {
      for (const SavedArray& array : *arrays) write_array(group, array);
      continue;
    }
    const hdf5::Handle stored(H5Gopen2(*std::get<Stored>(source), name.c_str(), H5P_DEFAULT));
    for (const std::string& array : hdf5::members_of(stored))
      hdf5::check(H5Ocopy(stored, array.c_str(), group, array.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  }
}

}  // namespace assay::host
