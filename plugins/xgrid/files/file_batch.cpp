#include "files/file_batch.hpp"

#include <algorithm>

namespace xgrid {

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
  case_.note_input(path);
  return file;
}

void FileBatch::claim(const Path& path, const std::string& contents) {
  case_.note_output(path, contents);
  // To the host, a case may name its own output again.
  const Path real = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  if (std::ranges::count(claimed_, real) > 0)
    throw assay::Error("two outputs would be written to ", path.string());
  claimed_.push_back(real);
}

NetcdfWriter FileBatch::create(const Path& path, const Storage& storage) {
  using Copy = assay::StagedFile::Copy;
  const auto& staged = staged_.emplace_back(path, storage.is_hdf5() ? Copy::named : Copy::unnamed);
  return {staged.path(), path, storage};
}

void FileBatch::commit() {
  for (assay::StagedFile& file : staged_) file.commit();
  for (const Path& path : discarded_) std::filesystem::remove(path);
}

}  // namespace xgrid
