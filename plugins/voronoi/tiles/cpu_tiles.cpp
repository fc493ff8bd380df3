#include "tiles/cpu_tiles.hpp"

#include "counting_sort.hpp"

#include <algorithm>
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

  void solve(Point origin) {
    const Tile tile = Tile::at(origin, largest_side, map_);
    const Disc disc = near_disc(tile.centre()).widened_for(largest_side);
    stack_.clear();
    for (std::int32_t row = binned_.first_row(disc); row <= binned_.last_row(disc); ++row) {
      const SiteRange range = binned_.touched(disc, row);
      stack_.insert(stack_.end(), binned_.sites + range.begin, binned_.sites + range.end);
    }
    refine(origin, largest_side, 0);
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
      candidates_.clear();
      for (const Site& site : survivors) {
        candidates_.push_back(Candidate::of(Contest::of(site.at, champion.at, origin), site.label));
      }
      paint(tile.size, candidates_.data(), candidates_.size(), corner, map_.width);
    } else {
      const std::int32_t half = side / 2;
      for (const Point step : {Point{0, 0}, Point{half, 0}, Point{0, half}, Point{half, half}}) {
        refine({origin.x + step.x, origin.y + step.y}, half, end);
      }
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
      const Site site = stack_[top] = stack_[index];
      const Contest contest = Contest::of(site.at, champion.at, tile.origin);
      top += contest.can_win(tile.size, site.label > champion.label) ? 1 : 0;
    }
    stack_.resize(top);
    return champion;
  }

  Size map_;
  BinnedSites binned_;
  Label* labels_;
  std::vector<Site> stack_;
  std::vector<Candidate> candidates_;
};

}  // namespace

void CpuTiles::bin(std::span<const Point> sites) {
  sort_into_bins(sites, bins_, starts_, sorted_);
}

void CpuTiles::label(std::span<Label> labels) const {
  const BinnedSites binned{bins_, starts_.data(), sorted_.data(),
                           static_cast<std::int32_t>(sorted_.size())};
  const Size tiles{divide_up(size_.width, largest_side), divide_up(size_.height, largest_side)};
  const std::size_t count = tiles.pixels();
#pragma omp parallel num_threads(threads_) if (count > 16)
  {
    TileSolver solver(size_, binned, labels.data());
#pragma omp for schedule(dynamic, 16)
    for (std::size_t index = 0; index < count; ++index) {
      const Point tile = tiles.pixel(index);
      solver.solve({tile.x * largest_side, tile.y * largest_side});
    }
  }
}

}  // namespace voronoi
