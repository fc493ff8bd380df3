#include "files/file_batch.hpp"

#include <algorithm>
#include <array>

namespace xgrid {
namespace {

constexpr std::array endings{".nc", ".nc4", ".cdf"};

}  // namespace

std::string ending_of(const Path& name) {
  return std::ranges::count(endings, name.extension()) > 0 ? name.extension().string() : ".nc";
}

std::string stem_of(const Path& name) {
  const std::string text = name.string();
  const std::string ending = ending_of(name);
  return text.ends_with(ending) ? text.substr(0, text.size() - ending.size()) : text;
}

std::vector<Path> tile_paths(const Path& name, const Grid& grid) {
  if (grid.tiles().size() == 1) return {stem_of(name) + ending_of(name)};
  std::vector<Path> paths;
  for (const std::string& tile : grid.tile_names()) {
    paths.emplace_back(stem_of(name) + "." + tile + ending_of(name));
  }
  return paths;
}

Path with_existing_ending(const Path& name, const Grid& grid) {
  std::error_code absent;
  if (std::filesystem::exists(tile_paths(name, grid)[0], absent)) return name;
  for (const char* ending : endings) {
    Path longer = name.string() + ending;
    if (std::filesystem::exists(tile_paths(longer, grid)[0], absent)) return longer;
  }
  return name;
}

Path single_file(const Path& name) {
  std::error_code absent;
  for (const Path& path : {Path(stem_of(name) + ending_of(name)), Path(name.string() + ".nc4"),
                           Path(name.string() + ".cdf"), name}) {
    if (std::filesystem::is_regular_file(path, absent)) return path;
  }
  return stem_of(name) + ending_of(name);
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
