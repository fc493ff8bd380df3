#include "real/cpu_tree.hpp"

#include <assay/support/simd.hpp>

#include <algorithm>

namespace voronoi {

void CpuTree::build(std::span<const Vector> sites) {
  order_.resize(sites.size());
  for (Label label = 0; label < sites.size(); ++label)
    order_[label] = {curve_key(sites[label]), label};
  const CurveOrder order{sites.data()};
  std::sort(order_.begin(), order_.end(), order);
  const auto coincide = [&](Keyed left, Keyed right) { return order.coincide(left, right); };
  order_.erase(std::unique(order_.begin(), order_.end(), coincide), order_.end());

  tree_ = Tree::with_room_for(order_.size());
  leaves_.resize(tree_.counts[0]);
  branches_.resize(tree_.branch_count());
  tree_.leaves = leaves_.data();
  tree_.branches = branches_.data();
  for (std::uint32_t place = 0; place < leaves_.size() * fan; ++place) {
    RealSite site{nowhere(), 0};
    if (place < order_.size())
      site = {sites[order_[place].label], static_cast<Label>(order_[place].label)};
    leaves_[place / fan].set(place % fan, site);
  }
  assay::with_simd([&] {
    for (std::uint32_t level = 0; level < tree_.top; ++level) {
      for (std::uint32_t index = 0; index < tree_.places(level); ++index)
        tree_.bound<OneThread>(Node::at(level, index));
    }
  });
}

}  // namespace voronoi
