// Checked calls and owned handles for HDF5's C library.
#pragma once

#include "common/text.hpp"

#include <hdf5.h>

#include <mutex>
#include <utility>

namespace assay::host::hdf5 {

// Hold this for every call: the library need not have been built for threads. It also stops the
// library printing errors, and closing files at exit.
[[nodiscard]] std::unique_lock<std::recursive_mutex> enter();

// Throws the library's own account of the latest failure.
[[noreturn]] void throw_latest_error();

template <class Result>
Result check(Result result) {
  if (result < 0) throw_latest_error();
  return result;
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&&) = delete;
  ~Handle() {
    const auto lock = enter();
    if (id_ >= 0) H5Idec_ref(id_);
  }

  // For what has been written to: closing flushes, and can fail.
  void close() { check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

// Variable-length UTF-8: netCDF cannot read columns of fixed-length strings.
Handle text_type();

// Files are never changed in place, so they need none of the locks that cluster file systems lack.
Handle access_without_locks();

// Readers list its members in the order in which they were made.
Handle make_group(hid_t parent, const std::string& name);
Names members_of(hid_t group);

Handle write_dataset(hid_t group, const std::string& name, hid_t type,
                     const std::vector<hsize_t>& shape, const void* data);

// For the library's iterations, with a pointer to Names.
template <class Info>
herr_t collect_name(hid_t /*parent*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<Names*>(names)->emplace_back(name);
  return 0;
}

}  // namespace assay::host::hdf5
