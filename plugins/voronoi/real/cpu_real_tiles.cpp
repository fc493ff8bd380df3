#include "real/cpu_real_tiles.hpp"

#include "real/arena.hpp"
#include "real/search.hpp"
#include "tile.hpp"

#include <assay/support/simd.hpp>

#include <algorithm>
#include <cstring>

namespace voronoi {
namespace {

constexpr std::int32_t outer_side = 64;
constexpr std::int32_t float_lanes = 8;
constexpr std::size_t most_gathered = 1024;
using Floats = float __attribute__((vector_size(float_lanes * 4)));
using Integers = std::int32_t __attribute__((vector_size(float_lanes * 4)));

// One thread's work, and the lists that it reuses from tile to tile.
class RealTileSolver {
 public:
  RealTileSolver(const Tree& tree, const Surface& surface, Label* labels)
      : tree_(tree), surface_(surface), labels_(labels) {}

  void solve(Point origin, std::int32_t side) {
    const Tile tile = Tile::at(origin, side, surface_.size);
    if (tile.empty()) return;
    bool is_gathered = false;
    assay::with_simd([&] { is_gathered = gather(tile); });
    if (is_gathered) {
      refine(origin, side, 0, count_);
    } else if (side == float_lanes) {
      assay::with_simd([&] { search_each_pixel(tile); });
    } else {
      for (const Point corner : quarters(origin, side)) solve(corner, side / 2);
    }
  }

 private:
  Label& label_at(const Tile& tile, std::int32_t u, std::int32_t v) const {
    return labels_[surface_.size.offset({tile.origin.x + u, tile.origin.y + v})];
  }

  // A squared distance splits into a part that grows with the column's and one that is the row's.
  double radius_of(const Tile& tile) const {
    const Column middle = surface_.columns[tile.centre().x];
    const Row level = surface_.rows[tile.centre().y];
    double across = 0;
    for (const Column column : std::span(surface_.columns + tile.origin.x, tile.size.width)) {
      const Vector gap{column.x - middle.x, column.y - middle.y, 0};
      across = std::max(across, dot(gap, gap));
    }
    double square = 0;
    for (const Row row : std::span(surface_.rows + tile.origin.y, tile.size.height)) {
      const Vector gap{row.radius - level.radius, 0, row.z - level.z};
      square = std::max(square, row.radius * level.radius * across + dot(gap, gap));
    }
    return std::sqrt(square);
  }

  // Starts the stack with the sites that can win in the tile. False if there are too many.
  bool gather(const Tile& tile) {
    const Vector centre = surface_.at(tile.centre());
    const Arena arena = Arena::of(centre, radius_of(tile), find_nearest(tree_, centre).site.at);
    Node pending[(fan - 1) * most_levels + 2] = {tree_.root()};
    count_ = 0;
    for (int depth = 1; depth > 0 && count_ <= most_gathered;) {
      const Node node = pending[--depth];
      std::int64_t passes[fan];
      if (node.level() == 0) {
        const Leaf& leaf = tree_.leaves[node.index()];
        for (std::uint32_t site = 0; site < fan; ++site)
          passes[site] = arena.can_win(leaf[site].at) ? 1 : 0;
        for (std::uint32_t site = 0; site < fan; ++site) {
          stack_[count_] = leaf[site];
          count_ += passes[site];
        }
      } else {
        const Branch& branch = tree_.branch(node);
        for (std::uint32_t child = 0; child < fan; ++child)
          passes[child] = arena.may_hold_winner(branch[child]) ? 1 : 0;
        for (std::uint32_t child = 0; child < fan; ++child) {
          pending[depth] = node.child(child);
          depth += static_cast<int>(passes[child]);
        }
      }
    }
    return count_ <= most_gathered;
  }

  void search_each_pixel(const Tile& tile) const {
    const TreeSearch search{tree_, surface_};
    for (std::int32_t v = 0; v < tile.size.height; ++v) {
      for (std::int32_t u = 0; u < tile.size.width; ++u)
        label_at(tile, u, v) = search({tile.origin.x + u, tile.origin.y + v});
    }
  }

  // These sites of the stack include every winner in the tile.
  void refine(Point origin, std::int32_t side, std::size_t begin, std::size_t end) {
    const Tile tile = Tile::at(origin, side, surface_.size);
    if (tile.empty()) return;
    std::size_t top = end;
    bool is_done = true;
    assay::with_simd([&] {
      const Arena arena = arena_of(tile, std::span(stack_).subspan(begin, end - begin));
      for (std::size_t index = begin; index < end; ++index) {
        stack_[top] = stack_[index];
        top += arena.can_win(stack_[index].at) ? 1 : 0;
      }
      const auto survivors = std::span(stack_).subspan(end, top - end);
      if (survivors.size() == 1) {
        for (std::int32_t v = 0; v < tile.size.height; ++v)
          std::fill_n(&label_at(tile, 0, v), tile.size.width, survivors[0].label);
      } else if (side == float_lanes || (side == 2 * float_lanes && survivors.size() <= 16)) {
        paint(tile, arena, survivors);
      } else {
        is_done = false;
      }
    });
    if (is_done) return;
    for (const Point corner : quarters(origin, side)) refine(corner, side / 2, end, top);
  }

  Arena arena_of(const Tile& tile, std::span<const RealSite> sites) const {
    const Vector centre = surface_.at(tile.centre());
    const RealSite* champion = sites.data();
    double least = INFINITY;
    for (const RealSite& site : sites) {
      const double square = squared_distance(centre, site.at);
      champion = square < least ? &site : champion;
      least = std::min(least, square);
    }
    return Arena::of(centre, radius_of(tile), champion->at);
  }

  void paint(const Tile& tile, const Arena& arena, std::span<const RealSite> sites) {
    float magnitude = 0;
    for (std::size_t index = 0; index < sites.size(); ++index) {
      scores_[index] = arena.score(sites[index].at);
      magnitude = std::max(magnitude, arena.magnitude(scores_[index]));
    }
    const float safe_lead = arena.safe_lead(magnitude, 0);
    for (std::int32_t u = 0; u < tile.size.width; u += float_lanes) {
      const std::int32_t width = std::min(float_lanes, tile.size.width - u);
      double xs[float_lanes];
      double ys[float_lanes];
      for (std::int32_t lane = 0; lane < float_lanes; ++lane) {
        const Column column = surface_.columns[tile.origin.x + u + std::min(lane, width - 1)];
        xs[lane] = column.x;
        ys[lane] = column.y;
      }
      for (std::int32_t v = 0; v < tile.size.height; ++v) {
        const Row row = surface_.rows[tile.origin.y + v];
        Floats x;
        Floats y;
        for (std::int32_t lane = 0; lane < float_lanes; ++lane) {
          x[lane] = static_cast<float>(row.radius * xs[lane] - arena.centre.x);
          y[lane] = static_cast<float>(row.radius * ys[lane] - arena.centre.y);
        }
        const auto z = static_cast<float>(row.z - arena.centre.z);
        Floats best = Floats{} + INFINITY;
        Floats second = best;
        Integers winners{};
        for (std::size_t index = 0; index < sites.size(); ++index) {
          const Score site = scores_[index];
          const Floats score =
              x * site.per_x + (y * site.per_y + (z * site.per_z + site.at_centre));
          const Floats worse = score > best ? score : best;
          second = worse < second ? worse : second;
          winners = score < best ? Integers{} + static_cast<int>(sites[index].label) : winners;
          best = score < best ? score : best;
        }
        winners |= second - best <= safe_lead;
        Label* to = &label_at(tile, u, v);
        std::int32_t any = 0;
        for (std::int32_t lane = 0; lane < float_lanes; ++lane) any |= winners[lane];
        if (any >= 0 && width == float_lanes) {
          std::memcpy(to, &winners, sizeof winners);
          continue;
        }
        for (std::int32_t lane = 0; lane < width; ++lane) {
          const Point pixel{tile.origin.x + u + lane, tile.origin.y + v};
          to[lane] = winners[lane] >= 0 ? winners[lane] : settle(pixel, sites);
        }
      }
    }
  }

  Label settle(Point pixel, std::span<const RealSite> sites) const {
    return nearest_among(surface_, pixel, sites.size(),
                         [&](std::size_t index) { return sites[index]; });
  }

  const Tree& tree_;
  const Surface& surface_;
  Label* labels_;
  std::size_t count_ = 0;
  // The gathered sites, and the survivors at each of the four sides.
  std::vector<RealSite> stack_ = std::vector<RealSite>(5 * most_gathered + fan);
  std::vector<Score> scores_ = std::vector<Score>(most_gathered);
};

}  // namespace

void CpuRealTiles::label(std::span<Label> labels) const {
  const Size tiles = tiles_of(surface_.size, outer_side);
  const std::size_t count = tiles.pixels();
#pragma omp parallel num_threads(threads_) if (count > 4)
  {
    RealTileSolver solver(tree_.view(), surface_, labels.data());
#pragma omp for schedule(dynamic, 2)
    for (std::size_t index = 0; index < count; ++index) {
      const Point tile = tiles.pixel(index);
      solver.solve({tile.x * outer_side, tile.y * outer_side}, outer_side);
    }
  }
}

}  // namespace voronoi
