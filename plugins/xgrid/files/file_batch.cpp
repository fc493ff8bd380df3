#include "files/file_batch.hpp"

#include <algorithm>

namespace xgrid {
namespace {

Path true_path(const Path& path) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
}

[[noreturn]] void refuse_overwriting(const Path& input) {
  throw assay::Error(input.string(), " is an input, and would be overwritten; name another output");
}

}  // namespace

std::string stem_of(const Path& name) {
  const std::string text = name.string();
  return text.ends_with(".nc") ? text.substr(0, text.size() - 3) : text;
}

std::vector<Path> tile_paths(const Path& name, const Grid& grid) {
  if (grid.tiles().size() == 1) return {stem_of(name) + ".nc"};
  std::vector<Path> paths;
  for (const std::string& tile : grid.tile_names()) {
    paths.emplace_back(stem_of(name) + "." + tile + ".nc");
  }
  return paths;
}

NetcdfFile FileBatch::open(const Path& path) {
  NetcdfFile file(path);
  if (std::ranges::count(claimed_, true_path(path)) > 0) refuse_overwriting(path);
  read_.push_back(path);
  return file;
}

void FileBatch::claim(const Path& path) {
  const Path real = true_path(path);
  if (std::ranges::count(read_, real, true_path) > 0) refuse_overwriting(path);
  if (std::count(claimed_.begin(), claimed_.end(), real) > 0) {
    throw assay::Error("two outputs would be written to ", path.string());
  }
  claimed_.push_back(real);
}

NetcdfWriter FileBatch::create(const Path& path, const Storage& storage) {
  claim(path);
  std::error_code error;
  std::filesystem::create_directories(claimed_.back().parent_path(), error);
  if (error) throw assay::Error("cannot make the folder of ", path.string(), ": ", error.message());
  using Copy = assay::StagedFile::Copy;
  const auto& staged =
      staged_.emplace_back(claimed_.back(), storage.is_hdf5() ? Copy::named : Copy::unnamed);
  return {staged.path(), path, storage};
}

void FileBatch::discard(const Path& path) {
  claim(path);
  discarded_.push_back(path);
}

void FileBatch::commit() {
  for (assay::StagedFile& file : staged_) file.commit();
  for (const Path& path : discarded_) std::filesystem::remove(path);
}

}  // namespace xgrid
