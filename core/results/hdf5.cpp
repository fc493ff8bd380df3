#include "results/hdf5.hpp"

#include <stdexcept>
#include <string>

namespace assay::host::hdf5 {

void initialize() {
  H5dont_atexit();  // After a failed write, the library's exit handler crashes on the open file.
  check(H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr));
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

}  // namespace assay::host::hdf5
