#include "store/hdf5.hpp"

#include <stdexcept>

namespace assay::host::hdf5 {

std::unique_lock<std::recursive_mutex> enter() {
  static std::recursive_mutex library;
  std::unique_lock lock(library);
  H5dont_atexit();  // After a failed write, the library's exit handler crashes on the open file.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

void throw_latest_error() {
  std::string cause;
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* kept) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(kept) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
  // A failed system call is reported with a dozen fields, of which one is the cause.
  const std::string field = "error message = '";
  if (const std::size_t at = cause.find(field); at != std::string::npos) {
    cause.erase(0, at + field.size());
    cause = cause.substr(0, cause.find('\''));
  }
  if (cause.starts_with("truncated file")) cause = "truncated file";  // The rest is addresses.
  throw std::runtime_error(cause.empty() ? "an HDF5 call failed" : cause);
}

Handle text_type() {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, H5T_VARIABLE));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

Handle access_without_locks() {
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(access, false, true));
  return access;
}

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

Names members_of(hid_t group) {
  unsigned order = 0;  // A tool that copied the file may have dropped the order of creation.
  check(H5Pget_link_creation_order(Handle(H5Gget_create_plist(group)), &order));
  Names names;
  check(H5Literate(group, order != 0 ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, nullptr,
                   collect_name<H5L_info_t>, &names));
  return names;
}

}  // namespace assay::host::hdf5
