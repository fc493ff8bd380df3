#include "check/nearest_sites.hpp"

#include <numeric>

namespace voronoi {

NearestSites::NearestSites(Size size, std::span<const Point> sites)
    : sites_(sites),
      xs_(sites.size() + CheckLanes::count, sites[0].x),
      ys_(xs_.size(), sites[0].y),
      labels_(xs_.size(), 0) {
  for (;; ++side_bits_) {
    columns_ = ((size.width - 1) >> side_bits_) + 1;
    rows_ = ((size.height - 1) >> side_bits_) + 1;
    if (columns_ * rows_ <= sites.size()) break;
  }
  const auto index_of = [&](Point site) {
    return square_of(site.y, rows_) * columns_ + square_of(site.x, columns_);
  };
  starts_.resize(columns_ * rows_ + 1);
  for (const Point site : sites) ++starts_[index_of(site)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (Label label = 0; label < sites.size(); ++label) {
    labels_[--starts_[index_of(sites[label])]] = label;
  }
#pragma omp parallel for if (sites.size() > 1 << 16)
  for (std::size_t place = 0; place < sites.size(); ++place) {
    xs_[place] = sites[labels_[place]].x;
    ys_[place] = sites[labels_[place]].y;
  }
}

Label NearestSites::ask_tree(Point pixel, Label guess) const {
  std::call_once(tree_is_built_, [&] { tree_.emplace(sites_); });
  return tree_->nearest(pixel, {sites_[guess], guess});
}

}  // namespace voronoi
