#include "proof/overlap_check.hpp"

#include "geometry/edge_models.hpp"
#include "search/all_pairs.hpp"
#include "search/distances.hpp"

#include <assay/failure.hpp>
#include <assay/support/random.hpp>

#include <algorithm>
#include <iomanip>
#include <numeric>

namespace xgrid {
namespace {

using assay::Wrong;

constexpr double noise_m2 = 1e-16 * m2_per_steradian;  // What rounding leaves of a flat cell.
constexpr int slivers_per_cell = 16;

class OverlapCheck {
 public:
  OverlapCheck(const Scene& scene, const Overlaps& overlaps, Origin origin)
      : scene_(scene),
        overlaps_(overlaps),
        twisted_(scene.odd_sources.twisted),
        exact_(origin == Origin::computed),
        rounding_(exact_ ? 1e-8 : 1e-4) {
    cover_.allowance = rounding_ + slivers_per_cell * scene.grids.threshold;
  }

  Cover conduct(std::uint64_t seed) {
    add_up_records();
    if (scene_.target_tiles_sphere()) {
      check_closure(scene_.source, scene_.source_areas, cover_.of_source, twisted_);
    }
    if (scene_.source_tiles_sphere() && scene_.source.masked.empty()) {
      check_closure(scene_.target, scene_.target_areas, cover_.of_target,
                    scene_.odd_targets.twisted);
    }
    check_total();
    check_single_cover();
    if (overlaps_.distance != nullptr) check_balance();
    std::vector<CellIndex> sample = sample_sources(seed);
    std::erase_if(sample, [&](CellIndex cell) { return twisted_.contains(cell); });
    compare_with_all_pairs(sample);
    return std::move(cover_);
  }

 private:
  std::string describe(CellIndex source, CellIndex target) const {
    return "the overlap of " + scene_.source.describe(source) + " with " +
           scene_.target.describe(target);
  }

  bool is_twisted(CellIndex source, CellIndex target) const {
    return twisted_.contains(source) || scene_.odd_targets.twisted.contains(target);
  }

  double smaller_area(CellIndex source, CellIndex target) const {
    return std::min(scene_.source_areas.of_cell[source], scene_.target_areas.of_cell[target]);
  }

  void add_up_records() {
    cover_.of_source.resize(scene_.source.cells());
    cover_.of_target.resize(scene_.target.cells());
    const double least_share = exact_ ? scene_.grids.threshold * (1 - rounding_) : 0;
    for (std::size_t index = 0; index < overlaps_.size; ++index) {
      const CellIndex source = overlaps_.source[index];
      const CellIndex target = overlaps_.target[index];
      const double area = overlaps_.area[index];
      if (source >= scene_.source.cells() || target >= scene_.target.cells()) {
        throw Wrong("overlap ", index, " names a cell that does not exist");
      }
      if (index > 0 && std::pair(overlaps_.source[index - 1], overlaps_.target[index - 1]) >=
                           std::pair(source, target)) {
        throw Wrong(describe(source, target), " is repeated or out of order");
      }
      const double smaller = smaller_area(source, target);
      const bool is_sound =
          area > least_share * smaller && area <= smaller * (1 + rounding_) + noise_m2;
      if (!is_sound && !(is_twisted(source, target) && std::isfinite(area))) {
        throw Wrong(std::setprecision(10), describe(source, target), " is ", area,
                    " m2, and the smaller cell ", smaller, " m2");
      }
      cover_.of_source[source] += area;
      cover_.of_target[target] += area * scene_.odd_sources.share_of(source);
    }
    KahanSum total;
    for (const double area : cover_.of_source) total.add(area);
    cover_.total = total.value();
  }

  void check_closure(const Grid& grid, const CellAreas& areas, const std::vector<double>& covered,
                     const std::set<CellIndex>& except) const {
    for (CellIndex cell = 0; cell < grid.cells(); ++cell) {
      if (except.contains(cell)) continue;
      const double area = areas.of_cell[cell];
      const double excess = covered[cell] - area;
      if (excess <= rounding_ * area + noise_m2 && -excess <= cover_.allowance * area + noise_m2) {
        continue;
      }
      throw Wrong(std::setprecision(10), "the overlaps of ", grid.describe(cell), " add up to ",
                  covered[cell] / area, " of its area",
                  excess > 0 && exact_ ? "; a cell that crosses itself there would do that" : "");
    }
  }

  // Apart from its halo, a tile may not lie on itself.
  void check_single_cover() {
    const OddCells& odd_sources = scene_.odd_sources;
    const OddCells& odd_targets = scene_.odd_targets;
    if (odd_sources.twisted.empty() && odd_targets.twisted.empty() && odd_targets.shares.empty()) {
      check_single_cover(scene_.target, scene_.source_areas, cover_.of_source);
      check_single_cover(scene_.source, scene_.target_areas, cover_.of_target);
      return;
    }
    std::vector<double> of_source(scene_.source.cells());
    std::vector<double> of_target(scene_.target.cells());
    for (std::size_t index = 0; index < overlaps_.size; ++index) {
      const CellIndex source = overlaps_.source[index];
      const CellIndex target = overlaps_.target[index];
      if (odd_sources.beside_twisted.contains(source) ||
          odd_targets.beside_twisted.contains(target))
        continue;
      of_source[source] += overlaps_.area[index] * odd_targets.share_of(target);
      of_target[target] += overlaps_.area[index] * odd_sources.share_of(source);
    }
    check_single_cover(scene_.target, scene_.source_areas, of_source);
    check_single_cover(scene_.source, scene_.target_areas, of_target);
  }

  void check_single_cover(const Grid& grid, const CellAreas& others,
                          const std::vector<double>& covered) {
    if (grid.tiles().size() > 1) return;
    double excess = 0;
    for (std::size_t cell = 0; cell < covered.size(); ++cell) {
      excess += std::max(covered[cell] - others.of_cell[cell], 0.0);
    }
    if (excess <= 1e-4 * cover_.total) return;
    // Files guess the corners along a fold, and put lakes on top of land.
    if (grid.is_from_file() && excess <= 1e-2 * cover_.total) {
      cover_.covered_twice += excess / cover_.total;
      return;
    }
    throw Wrong(100 * excess / cover_.total,
                "% of the overlaps' area is covered twice, as if cells of ", grid.name(),
                " lay partly on each other");
  }

  void check_total() const {
    if (!exact_ || scene_.grids.threshold > 0) return;
    if (!scene_.source_tiles_sphere() || !scene_.target_tiles_sphere()) return;
    const double gap = cover_.total / earth_area_m2 - 1;
    if (std::fabs(gap) > 1e-12)
      throw Wrong("the overlaps miss the sphere's area by ", gap, " of it");
  }

  // The distances of a covered cell cancel, or order 2 would not conserve.
  void check_balance() const {
    for (std::size_t index = 0; index < overlaps_.size;) {
      const CellIndex source = overlaps_.source[index];
      double east = 0;
      double north = 0;
      for (; index < overlaps_.size && overlaps_.source[index] == source; ++index) {
        east += overlaps_.area[index] * overlaps_.distance[2 * index];
        north += overlaps_.area[index] * overlaps_.distance[2 * index + 1];
      }
      const double area = scene_.source_areas.of_cell[source];
      const bool covered =
          std::fabs(cover_.of_source[source] - area) < 0.99 * covered_within * area;
      const double offset = std::fabs(east) + std::fabs(north);
      if (std::isfinite(offset) && (!covered || offset <= rounding_ * area * width_of(source))) {
        continue;
      }
      throw Wrong("the distances within ", scene_.source.describe(source), " do not cancel");
    }
  }

  // In radians, roughly.
  double width_of(CellIndex source) const {
    return std::sqrt(std::fabs(scene_.source_areas.of_cell[source]) / m2_per_steradian);
  }

  // All cells of small grids. Otherwise random ones, and those where a search is most likely to
  // fail.
  std::vector<CellIndex> sample_sources(std::uint64_t seed) const {
    const CellIndex cells = scene_.source.cells();
    const std::size_t affordable =
        std::clamp<std::size_t>((std::size_t{1} << 25) / scene_.target.cells(), 32, 1024);
    std::vector<CellIndex> sample(cells <= affordable ? cells : 0);
    std::iota(sample.begin(), sample.end(), 0);
    if (!sample.empty()) return sample;

    assay::Random random(seed, 1);
    while (sample.size() < affordable) {
      sample.push_back(random.below(cells));
      // With a regional target, few random cells have any overlaps.
      if (overlaps_.size > 0) sample.push_back(overlaps_.source[random.next() % overlaps_.size]);
    }
    const auto share = [&](CellIndex cell) {
      return cover_.of_source[cell] / scene_.source_areas.of_cell[cell];
    };
    CellIndex most_covered = 0;
    for (CellIndex cell = 0; cell < cells; ++cell) {
      if (share(cell) > share(most_covered)) most_covered = cell;
    }
    sample.push_back(most_covered);
    for (const Tile& tile : scene_.source.tiles()) {  // Poles and seams.
      sample.insert(sample.end(), {tile.cell(0, 0), tile.cell(tile.nx / 2, tile.ny / 2),
                                   tile.cell(tile.nx - 1, tile.ny - 1)});
    }
    std::sort(sample.begin(), sample.end());
    sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
    return sample;
  }

  void compare_with_all_pairs(const std::vector<CellIndex>& sample) const {
    OverlapList list = AllPairsSearch(scene_.grids).overlaps_of(sample, scene_.threads);
    list.resize(list.area.size(), overlaps_.distance != nullptr);
    const OverlapRoom expected = list.room();
    if (expected.distance != nullptr) find_distances(scene_.grids, expected, 1);
    std::size_t theirs = 0;
    for (const CellIndex source : sample) {
      const auto target_at = [&](const auto& arrays, std::size_t index) {
        return index < arrays.size && arrays.source[index] == source ? arrays.target[index] : ~0U;
      };
      std::size_t ours =
          std::lower_bound(overlaps_.source, overlaps_.source + overlaps_.size, source) -
          overlaps_.source;
      while (true) {
        const CellIndex target = std::min(target_at(overlaps_, ours), target_at(expected, theirs));
        if (target == ~0U) break;
        const Record found =
            target_at(overlaps_, ours) == target ? record_at(overlaps_, ours++) : Record{};
        const Record wanted =
            target_at(expected, theirs) == target ? record_at(expected, theirs++) : Record{};
        if (!is_twisted(source, target)) compare(source, target, found, wanted);
      }
    }
  }

  struct Record {
    double area;
    double east;
    double north;
  };

  template <class Arrays>
  static Record record_at(const Arrays& arrays, std::size_t index) {
    if (arrays.distance == nullptr) return {arrays.area[index], 0, 0};
    return {arrays.area[index], arrays.distance[2 * index], arrays.distance[2 * index + 1]};
  }

  void compare(CellIndex source, CellIndex target, Record found, Record wanted) const {
    const double smaller = smaller_area(source, target);
    const double slack = exact_ ? 1e-12 * wanted.area : cover_.allowance * smaller + noise_m2;
    if (!(std::fabs(found.area - wanted.area) <= slack)) {
      throw Wrong(std::setprecision(14), describe(source, target), " is ", found.area,
                  " m2, but the all-pairs search finds ", wanted.area);
    }
    const double gap = std::hypot(found.east - wanted.east, found.north - wanted.north);
    const double reach = exact_ ? rounding_ : 10 * cover_.allowance;
    if (gap * std::min(found.area, wanted.area) > reach * width_of(source) * smaller) {
      throw Wrong(describe(source, target), " has a distance that is off by ", gap, " radians");
    }
  }

  const Scene& scene_;
  const Overlaps& overlaps_;
  const std::set<CellIndex>& twisted_;  // Their overlaps mean nothing, and no data may use them.
  bool exact_;
  double rounding_;
  Cover cover_;
};

}  // namespace

Cover check_overlaps(const Scene& scene, const Overlaps& overlaps, Origin origin,
                     std::uint64_t seed) {
  return OverlapCheck(scene, overlaps, origin).conduct(seed);
}

}  // namespace xgrid
