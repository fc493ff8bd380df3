#include "files/remap_file.hpp"

#include <algorithm>
#include <numeric>

namespace xgrid {
namespace {

constexpr const char* mark_attribute = "assay_sweep";
constexpr std::size_t block = 1 << 17;  // Records read or written at a time.

struct Records {
  std::vector<int> source_tile = std::vector<int>(block);
  std::vector<int> source_cell = std::vector<int>(2 * block);
  std::vector<int> target_cell = std::vector<int>(2 * block);
};

Variable column(const NetcdfFile& file, const char* name, const Indices& shape) {
  Variable variable = file.variable(name);
  if (variable.shape() != shape) file.fail("'", name, "' does not have a remap file's shape");
  return variable;
}

// Counting from 1.
bool has_cell(const Tile& tile, int i, int j) {
  return i >= 1 && i <= tile.nx && j >= 1 && j <= tile.ny;
}

// Several files, or several processes of fregrid, leave the records in another order.
void put_in_order(OverlapList& list) {
  const auto before = [&](std::size_t a, std::size_t b) {
    return std::pair(list.source[a], list.target[a]) < std::pair(list.source[b], list.target[b]);
  };
  std::size_t sorted = 1;
  while (sorted < list.area.size() && before(sorted - 1, sorted)) ++sorted;
  if (sorted >= list.area.size()) return;
  std::vector<std::size_t> order(list.area.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), before);
  OverlapList ordered;
  for (const std::size_t index : order) ordered.add(list, index);
  list = std::move(ordered);
}

}  // namespace

RemapFiles::RemapFiles(const Path& name, const Grid& source, const Grid& target,
                       std::uint64_t sweep)
    : paths_(tile_paths(name, target)),
      shown_(stem_of(name) + (paths_.size() > 1 ? ".*" : "") + ending_of(name)),
      source_(source),
      target_(target),
      mark_(sweep != 0 ? std::to_string(sweep) : "") {}

bool RemapFiles::exist() const {
  return std::any_of(paths_.begin(), paths_.end(), [&](const Path& path) {
    return std::filesystem::exists(path) &&
           (mark_.empty() || NetcdfFile(path).text({}, mark_attribute) != mark_);
  });
}

void RemapFiles::refuse(const std::string& cause) const {
  throw assay::Error(
      shown_, " does not fit ", source_.name(), " and ", target_.name(), ": ", cause,
      ". If it is for other grids, name another. To replace it, add --operation both");
}

OverlapList RemapFiles::read(bool with_distances, FileBatch& files) const {
  OverlapList list;
  for (std::size_t tile = 0; tile < paths_.size(); ++tile) {
    if (!std::filesystem::exists(paths_[tile])) continue;
    const NetcdfFile file = files.open(paths_[tile]);
    const std::size_t before = list.area.size();
    read_tile(file, target_.tiles()[tile], list);
    with_distances = with_distances && file.find("tile1_distance");
    list.resize(list.area.size(), with_distances);
    if (!with_distances) continue;
    const Indices shape{list.area.size() - before, 2};
    file.read(column(file, "tile1_distance", shape), {0, 0}, shape,
              list.distance.data() + 2 * before);
  }
  put_in_order(list);
  return list;
}

void RemapFiles::read_tile(const NetcdfFile& file, const Tile& tile, OverlapList& list) const {
  const auto dimension = file.find_dimension("ncells");
  if (!dimension) file.fail("it is not a remap file: it has no dimension 'ncells'");
  const std::size_t size = dimension->length;
  const Variable source_tile = column(file, "tile1", {size});
  const Variable source_cell = column(file, "tile1_cell", {size, 2});
  const Variable target_cell = column(file, "tile2_cell", {size, 2});
  std::size_t at = list.area.size();
  list.area.resize(at + size);
  list.source.resize(at + size);
  list.target.resize(at + size);
  file.read(column(file, "xgrid_area", {size}), {0}, {size}, list.area.data() + at);

  Records records;
  for (std::size_t first = 0; first < size; first += block) {
    const std::size_t count = std::min(block, size - first);
    file.read(source_tile, {first}, {count}, records.source_tile.data());
    file.read(source_cell, {first, 0}, {count, 2}, records.source_cell.data());
    file.read(target_cell, {first, 0}, {count, 2}, records.target_cell.data());
    for (std::size_t index = 0; index < count; ++index, ++at) {
      const int number = records.source_tile[index];
      const int* from = &records.source_cell[2 * index];
      const int* to = &records.target_cell[2 * index];
      if (number < 1 || number > std::ssize(source_.tiles()) ||
          !has_cell(source_.tiles()[number - 1], from[0], from[1]) ||
          !has_cell(tile, to[0], to[1])) {
        refuse("record " + std::to_string(first + index + 1) + " names a cell that does not exist");
      }
      list.source[at] = source_.tiles()[number - 1].cell(from[0] - 1, from[1] - 1);
      list.target[at] = tile.cell(to[0] - 1, to[1] - 1);
    }
  }
}

void RemapFiles::claim(const std::string& method, FileBatch& files) const {
  std::string contents = method;
  for (const auto corners : {source_.lons(), source_.lats(), target_.lons(), target_.lats()}) {
    const std::string_view bytes(reinterpret_cast<const char*>(corners.data()),
                                 corners.size_bytes());
    contents += ' ' + std::to_string(std::hash<std::string_view>{}(bytes));
  }
  for (const Path& path : paths_) files.claim(path, contents);
}

void RemapFiles::write(const Overlaps& overlaps, const Storage& storage, FileBatch& files) const {
  for (std::size_t number = 0; number < paths_.size(); ++number) {
    const Tile& tile = target_.tiles()[number];
    const auto count = std::count_if(overlaps.target, overlaps.target + overlaps.size,
                                     [&](CellIndex cell) { return tile.holds(cell); });
    if (count == 0) {
      files.discard(paths_[number]);
    } else {
      write_tile(files.create(paths_[number], storage), tile, overlaps, count);
    }
  }
}

void RemapFiles::write_tile(NetcdfWriter file, const Tile& tile, const Overlaps& overlaps,
                            std::size_t count) const {
  file.add_dimension("string", 255);
  const Dimension cells = file.add_dimension("ncells", count);
  const Dimension two = file.add_dimension("two", 2);
  const auto add = [&](const char* name, nc_type type, bool pairs, const char* standard_name) {
    const Variable added =
        file.add_variable(name, type, pairs ? std::vector{cells, two} : std::vector{cells},
                          {{"standard_name", standard_name}});
    file.compress(added, {std::min(block, count), 2});
    return added;
  };
  const Variable source_tile = add("tile1", NC_INT, false, "tile_number_in_mosaic1");
  const Variable source_cell = add("tile1_cell", NC_INT, true, "parent_cell_indices_in_mosaic1");
  const Variable target_cell = add("tile2_cell", NC_INT, true, "parent_cell_indices_in_mosaic2");
  const Variable area = add("xgrid_area", NC_DOUBLE, false, "exchange_grid_area");
  file.set_text(area, "units", "m2");
  const bool sloped = overlaps.distance != nullptr;
  const Variable distance =
      sloped ? add("tile1_distance", NC_DOUBLE, true, "distance_from_parent1_cell_centroid")
             : Variable{};
  if (!mark_.empty()) file.set_text({}, mark_attribute, mark_);
  file.end_definitions();

  Records records;
  std::vector<double> areas(block);
  std::vector<double> distances(sloped ? 2 * block : 0);
  const GridView source = source_.view();
  std::size_t next = 0;
  for (std::size_t first = 0; first < count; first += block) {
    const std::size_t size = std::min(block, count - first);
    for (std::size_t index = 0; index < size; ++index, ++next) {
      while (!tile.holds(overlaps.target[next])) ++next;
      const Place from = source.place(overlaps.source[next]);
      const auto within = static_cast<int>(overlaps.target[next] - tile.first_cell);
      records.source_tile[index] = from.tile + 1;
      records.source_cell[2 * index] = from.i + 1;
      records.source_cell[2 * index + 1] = from.j + 1;
      records.target_cell[2 * index] = within % tile.nx + 1;
      records.target_cell[2 * index + 1] = within / tile.nx + 1;
      areas[index] = overlaps.area[next];
      if (sloped) std::copy_n(overlaps.distance + 2 * next, 2, &distances[2 * index]);
    }
    file.write(source_tile, {first}, {size}, records.source_tile.data());
    file.write(source_cell, {first, 0}, {size, 2}, records.source_cell.data());
    file.write(target_cell, {first, 0}, {size, 2}, records.target_cell.data());
    file.write(area, {first}, {size}, areas.data());
    if (sloped) file.write(distance, {first, 0}, {size, 2}, distances.data());
  }
  file.close();
}

}  // namespace xgrid
