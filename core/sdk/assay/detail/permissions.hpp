#pragma once

#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <filesystem>
#include <string>

namespace assay::detail {

// For a file that is to get the permissions of `model`: until then, nobody else may open it.
inline mode_t mode_to_create(const std::filesystem::path& model) {
  return access(model.c_str(), F_OK) == 0 ? 0600 : 0666;
}

// Opens the file to the same people as `model`, if there is one. Where that cannot be done, to
// fewer. The bits of `added` are set as well.
inline void copy_permissions(const std::filesystem::path& model, int descriptor, mode_t added = 0) {
  struct stat status {};
  if (stat(model.c_str(), &status) != 0) return;
  const bool has_group = fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                         fchown(descriptor, static_cast<uid_t>(-1), status.st_gid) == 0;
  constexpr const char* name = "system.posix_acl_access";
  std::string list(XATTR_SIZE_MAX, '\0');
  const ssize_t size = getxattr(model.c_str(), name, list.data(), list.size());
  if (size < 0) fremovexattr(descriptor, name);  // The folder may have given it one.
  const bool has_list = size < 0 || fsetxattr(descriptor, name, list.data(), size, 0) == 0;
  fchmod(descriptor, (status.st_mode & (has_group && has_list ? 0777 : 0707)) | added);
}

}  // namespace assay::detail
