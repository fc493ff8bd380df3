#include "check/kd_tree.hpp"

#include <algorithm>
#include <tuple>

namespace voronoi {
namespace {

constexpr std::size_t leaf_size = 12;

}  // namespace

struct KdTree::Search {
  Point pixel;
  std::pair<std::int64_t, Label> best;

  std::int64_t square(Point point) const {
    const std::int64_t dx = std::int64_t{point.x} - pixel.x;
    const std::int64_t dy = std::int64_t{point.y} - pixel.y;
    return dx * dx + dy * dy;
  }
  std::int64_t square(const Box& box) const {
    return square(Point{std::clamp(pixel.x, box.low.x, box.high.x),
                        std::clamp(pixel.y, box.low.y, box.high.y)});
  }
};

KdTree::KdTree(std::span<const Point> sites) {
  sites_.reserve(sites.size());
  for (const Point point : sites) sites_.push_back({point, static_cast<Label>(sites_.size())});
  // Of the sites on one pixel, only the first can win.
  std::sort(sites_.begin(), sites_.end(), [](const Site& left, const Site& right) {
    return std::tie(left.at.x, left.at.y, left.label) <
           std::tie(right.at.x, right.at.y, right.label);
  });
  const auto coincide = [](const Site& left, const Site& right) { return left.at == right.at; };
  sites_.erase(std::unique(sites_.begin(), sites_.end(), coincide), sites_.end());
  build(0, sites_);
}

void KdTree::build(std::size_t node, std::span<Site> sites) {
  Box box{sites[0].at, sites[0].at};
  for (const Site& site : sites) {
    box.low = {std::min(box.low.x, site.at.x), std::min(box.low.y, site.at.y)};
    box.high = {std::max(box.high.x, site.at.x), std::max(box.high.y, site.at.y)};
  }
  boxes_.resize(std::max(boxes_.size(), node + 1));
  boxes_[node] = box;
  if (sites.size() <= leaf_size) return;
  const auto axis = box.high.x - box.low.x > box.high.y - box.low.y ? &Point::x : &Point::y;
  const std::size_t half = sites.size() / 2;
  std::nth_element(
      sites.begin(), sites.begin() + static_cast<std::ptrdiff_t>(half), sites.end(),
      [axis](const Site& left, const Site& right) { return left.at.*axis < right.at.*axis; });
  build(2 * node + 1, sites.first(half));
  build(2 * node + 2, sites.subspan(half));
}

Label KdTree::nearest(Point pixel, Site guess) const {
  Search search{pixel, {}};
  search.best = {search.square(guess.at), guess.label};
  visit(0, sites_, search);
  return search.best.second;
}

void KdTree::visit(std::size_t node, std::span<const Site> sites, Search& search) const {
  if (sites.size() <= leaf_size) {
    for (const Site& site : sites) {
      search.best = std::min(search.best, {search.square(site.at), site.label});
    }
    return;
  }
  const std::size_t half = sites.size() / 2;
  if (search.square(boxes_[2 * node + 1]) <= search.best.first)
    visit(2 * node + 1, sites.first(half), search);
  if (search.square(boxes_[2 * node + 2]) <= search.best.first)
    visit(2 * node + 2, sites.subspan(half), search);
}

}  // namespace voronoi
