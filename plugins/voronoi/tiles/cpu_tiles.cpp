#include "tiles/cpu_tiles.hpp"

#include "counting_sort.hpp"
#include "real/cpu_real_tiles.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

// The loader picks the version for the CPU that it finds itself on.
#ifdef __x86_64__
#define FOR_EACH_SIMD_LEVEL __attribute__((target_clones("avx2", "default")))
#else
#define FOR_EACH_SIMD_LEVEL
#endif

namespace voronoi {
namespace {

constexpr std::int32_t largest_side = 64;
constexpr std::int32_t lanes = 8;

// With fewer pixels per site than this, rows are faster than tiles even for evenly spread sites.
constexpr std::size_t dense_pixels_per_site = 100;

using Lanes = std::uint32_t __attribute__((vector_size(lanes * 4)));
using SignedLanes = std::int32_t __attribute__((vector_size(lanes * 4)));

// Candidates come in order of their labels, so the first to reach a score keeps it. Sums are
// unsigned because those for lanes beyond the map's edge may wrap.
FOR_EACH_SIMD_LEVEL void paint(Size tile, const Candidate* candidates, std::size_t count,
                               Label* corner, std::size_t stride) {
  constexpr std::int32_t rows = 4;
  for (std::int32_t v = 0; v < tile.height; v += rows) {
    for (std::int32_t u = 0; u < tile.width; u += lanes) {
      const Lanes columns = Lanes{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<std::uint32_t>(u);
      SignedLanes best[rows];
      Lanes labels[rows] = {};
      for (SignedLanes& row : best) row = SignedLanes{} + INT32_MAX;
      for (const Candidate& candidate : std::span(candidates, count)) {
        const auto per_y = static_cast<std::uint32_t>(candidate.per_y);
        Lanes sum = columns * static_cast<std::uint32_t>(candidate.per_x) +
                    (candidate.at_origin + v * per_y);
        for (std::int32_t row = 0; row < rows; ++row, sum += per_y) {
          const auto score = __builtin_convertvector(sum, SignedLanes);
          labels[row] = score < best[row] ? Lanes{} + candidate.label : labels[row];
          best[row] = score < best[row] ? score : best[row];
        }
      }
      for (std::int32_t row = 0; row < rows && v + row < tile.height; ++row) {
        Label* to = corner + (v + row) * stride + u;
        const Lanes finished = labels[row];
        if (u + lanes <= tile.width) {
          std::memcpy(to, &finished, sizeof finished);
        } else {
          std::memcpy(to, &finished, (tile.width - u) * sizeof(Label));
        }
      }
    }
  }
}

// One thread's work, and the lists that it reuses from tile to tile.
class TileSolver {
 public:
  TileSolver(Size map, const BinnedSites& binned, Label* labels)
      : map_(map), binned_(binned), labels_(labels) {}

  // Returns how many times it looked at a site. Past the limit, it leaves the tile unfinished.
  std::int64_t solve(Point origin, std::int64_t limit) {
    looks_ = 0;
    limit_ = limit;
    const Tile tile = Tile::at(origin, largest_side, map_);
    const Disc disc = near_disc(tile.centre()).widened_for(largest_side);
    stack_.clear();
    for (std::int32_t row = binned_.first_row(disc); row <= binned_.last_row(disc); ++row) {
      const SiteRange range = binned_.touched(disc, row);
      looks_ += 8 + (range.end - range.begin);  // Even an empty row takes three square roots.
      if (looks_ > limit_) return looks_;
      stack_.insert(stack_.end(), binned_.sites + range.begin, binned_.sites + range.end);
    }
    refine(origin, largest_side, 0);
    return looks_;
  }

 private:
  // A disc that holds a site, and is at most about a bin larger than it need be.
  Disc near_disc(Point centre) const {
    Disc disc{centre, 8 * max_coordinate};
    const std::int32_t home = binned_.bins.row(centre.y);
    const auto sample = [&](std::int32_t row) {
      if (row < binned_.first_row(disc) || row > binned_.last_row(disc)) return false;
      for (const std::int32_t step : {-1, 0}) {
        const Disc other = Disc::through(centre, binned_.beside(centre.x, row, step).at);
        disc.radius = std::min(disc.radius, other.radius);
      }
      return true;
    };
    for (std::int32_t row = home; sample(row); ++row) {
    }
    for (std::int32_t row = home - 1; sample(row); --row) {
    }
    return disc;
  }

  // The sites from stack_[begin] on include every winner in this tile.
  void refine(Point origin, std::int32_t side, std::size_t begin) {
    const Tile tile = Tile::at(origin, side, map_);
    if (tile.empty()) return;
    const std::size_t end = stack_.size();
    looks_ += static_cast<std::int64_t>(end - begin);
    if (looks_ > limit_) return;
    const Site champion = push_survivors(tile, begin);
    const std::span survivors = std::span(stack_).subspan(end);
    if (side == largest_side) {
      std::sort(survivors.begin(), survivors.end(),
                [](const Site& left, const Site& right) { return left.label < right.label; });
    }
    Label* corner = labels_ + map_.offset(origin);
    if (survivors.size() == 1) {
      for (std::int32_t v = 0; v < tile.size.height; ++v) {
        std::fill_n(corner + map_.offset({0, v}), tile.size.width, champion.label);
      }
    } else if (worth_painting(side, survivors.size())) {
      looks_ += std::ssize(survivors) * side * side / 32;
      candidates_.clear();
      for (const Site& site : survivors) {
        candidates_.push_back(Candidate::of(Contest::of(site.at, champion.at, origin), site.label));
      }
      paint(tile.size, candidates_.data(), candidates_.size(), corner, map_.width);
    } else {
      for (const Point corner : quarters(origin, side)) refine(corner, side / 2, end);
    }
    stack_.resize(end);
  }

  // Quartering costs a pass over the list per quarter, which small tiles do not repay.
  static bool worth_painting(std::int32_t side, std::size_t candidates) {
    return side == lanes || (side == 16 && candidates <= 16) || (side == 32 && candidates <= 3);
  }

  // Returns the champion.
  Site push_survivors(const Tile& tile, std::size_t begin) {
    const std::size_t end = stack_.size();
    const Point centre = tile.centre();
    std::size_t nearest = begin;
    std::int64_t least = INT64_MAX;
    for (std::size_t index = begin; index < end; ++index) {
      const std::int64_t distance = squared_distance(centre, stack_[index].at);
      nearest = distance < least ? index : nearest;
      least = std::min(least, distance);
    }
    const Site champion = stack_[nearest];
    stack_.resize(end + (end - begin));
    std::size_t top = end;
    for (std::size_t index = begin; index < end; ++index) {
      const Site& site = stack_[index];
      const Contest contest = Contest::of(site.at, champion.at, tile.origin);
      const bool can_win = contest.can_win(tile.size, site.label > champion.label);
      stack_[top] = site;
      top += can_win ? 1 : 0;
    }
    stack_.resize(top);
    return champion;
  }

  Size map_;
  BinnedSites binned_;
  Label* labels_;
  std::int64_t looks_ = 0;
  std::int64_t limit_ = 0;
  std::vector<Site> stack_;
  std::vector<Candidate> candidates_;
};

}  // namespace

CpuTiles::CpuTiles(Size size, std::size_t sites, int threads)
    : size_(size),
      bins_(Bins::of(size, sites)),
      threads_(threads),
      is_dense_(size.pixels() < dense_pixels_per_site * sites),
      rows_(size, threads) {}

void CpuTiles::bin(std::span<const Point> sites) {
  sites_ = sites;
  suits_rows_ = rows_.suits(sites);
  if (is_dense_ && suits_rows_) {
    rows_.bin(sites);
    return;
  }
  starts_.resize(bins_.count() + 1);
  sorted_.resize(sites.size());
  sort_into_bins(sites, bins_, starts_, sorted_);
}

void CpuTiles::label(std::span<Label> labels) {
  if (is_dense_ && suits_rows_) {
    rows_.label(labels);
  } else if (label_by_tiles(labels)) {
    return;
  } else if (!suits_rows_) {
    const RealMap map = RealMap::of_pixels(size_, sites_);
    CpuRealTiles solver(map.surface(0), threads_);
    solver.bin(map.sites);
    solver.label(labels);
  } else {
    rows_.bin(sites_);
    rows_.label(labels);
  }
}

// False as soon as the tiles so far have cost clearly more than their share of what rows would. The
// share grows towards the end, where giving up saves less.
bool CpuTiles::label_by_tiles(std::span<Label> labels) const {
  const BinnedSites binned{bins_, starts_.data(), sorted_.data(),
                           static_cast<std::int32_t>(sorted_.size())};
  const Size tiles = tiles_of(size_, largest_side);
  const std::size_t count = tiles.pixels();
  constexpr std::size_t together = 16;
  // A tile's look at a site costs about as much as a row's at a column that has any. The tree
  // is slower.
  std::vector<std::uint8_t> has_site(size_.width);
  for (const Point site : sites_) has_site[clamped(site.x, 0, size_.width - 1)] = 1;
  const std::int64_t looks = std::ranges::count(has_site, 1) * size_.height * (suits_rows_ ? 1 : 6);
  const auto tile_count = static_cast<std::int64_t>(count);
  const std::int64_t share = 256 + looks / tile_count;
  std::atomic<std::int64_t> credit = share * (tile_count / 8 + 8);
  std::atomic<bool> has_given_up = false;
#pragma omp parallel num_threads(threads_) if (count > together)
  {
    TileSolver solver(size_, binned, labels.data());
#pragma omp for schedule(dynamic)
    for (std::size_t first = 0; first < count; first += together) {
      const std::int64_t before = credit;
      std::int64_t left = before;
      for (std::size_t index = first; index < std::min(first + together, count); ++index) {
        if (has_given_up) break;
        const Point tile = tiles.pixel(index);
        left += share * tile_count / static_cast<std::int64_t>(count - index);
        left -= solver.solve({tile.x * largest_side, tile.y * largest_side}, left);
        if (left < 0) has_given_up = true;
      }
      credit += left - before;
    }
  }
  return !has_given_up;
}

}  // namespace voronoi
