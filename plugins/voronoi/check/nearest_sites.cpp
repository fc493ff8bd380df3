#include "check/nearest_sites.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace voronoi {
namespace {

std::int64_t square_distance(Point from, Point to) {
  const std::int64_t dx = std::int64_t{to.x} - from.x;
  const std::int64_t dy = std::int64_t{to.y} - from.y;
  return dx * dx + dy * dy;
}

}  // namespace

NearestSites::NearestSites(Size size, std::span<const Point> sites)
    : sites_(sites), by_square_(sites.size()) {
  for (;; ++side_bits_) {
    columns_ = ((size.width - 1) >> side_bits_) + 1;
    rows_ = ((size.height - 1) >> side_bits_) + 1;
    if (columns_ * rows_ <= 2 * sites.size()) break;
  }
  const auto index_of = [&](Point site) {
    return square_of(site.y, rows_) * columns_ + square_of(site.x, columns_);
  };
  starts_.resize(columns_ * rows_ + 1);
  for (const Point site : sites) ++starts_[index_of(site)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (Label label = 0; label < sites.size(); ++label) {
    by_square_[--starts_[index_of(sites[label])]] = {sites[label], label};
  }
}

std::size_t NearestSites::square_of(std::int64_t coordinate, std::size_t squares) const {
  return std::min<std::size_t>(std::max<std::int64_t>(coordinate, 0) >> side_bits_, squares - 1);
}

// Whatever beats the guess is no further from the pixel along either axis than the guess is in all.
Label NearestSites::nearest(Point pixel, Label guess) const {
  constexpr std::size_t most_rows = 16;
  constexpr std::uint32_t most_in_a_row = 48;
  const std::int64_t guessed = square_distance(pixel, sites_[guess]);
  const auto reach = static_cast<std::int64_t>(std::sqrt(static_cast<double>(guessed) + 0.5));
  const std::size_t left = square_of(pixel.x - reach, columns_);
  const std::size_t right = square_of(pixel.x + reach, columns_);
  const std::size_t top = square_of(pixel.y - reach, rows_);
  const std::size_t bottom = square_of(pixel.y + reach, rows_);
  if (bottom - top >= most_rows) return ask_tree(pixel, guess);
  bool is_beaten = false;
  for (std::size_t row = top; row <= bottom; ++row) {
    const std::uint32_t begin = starts_[row * columns_ + left];
    const std::uint32_t end = starts_[row * columns_ + right + 1];
    if (end - begin > most_in_a_row) return ask_tree(pixel, guess);
    for (const Site& site : std::span(by_square_).subspan(begin, end - begin)) {
      is_beaten |= square_distance(pixel, site.at) < guessed + (site.label < guess ? 1 : 0);
    }
  }
  return is_beaten ? ask_tree(pixel, guess) : guess;
}

Label NearestSites::ask_tree(Point pixel, Label guess) const {
  std::call_once(tree_is_built_, [&] { tree_.emplace(sites_); });
  return tree_->nearest(pixel, {sites_[guess], guess});
}

}  // namespace voronoi
