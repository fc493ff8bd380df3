#pragma once

#include "check/kd_tree.hpp"
#include "check/lanes.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>

namespace voronoi {

// Exact nearest sites for the pixels of a map, given a guess that is usually right. Like the tree,
// it shares no code with the solvers. Threads may ask at once.
class NearestSites {
 public:
  NearestSites(Size size, std::span<const Point> sites);

  // The lowest index among the nearest sites.
  Label nearest(Point pixel, Label guess) const {
    return is_plainly_nearest(pixel, guess) ? guess : ask_tree(pixel, guess);
  }

 private:
  // Of the square that holds this coordinate. Those at the map's edges reach out without end.
  std::size_t square_of(std::int32_t coordinate, std::size_t squares) const {
    return std::min<std::size_t>(std::max(coordinate, 0) >> side_bits_, squares - 1);
  }
  bool is_plainly_nearest(Point pixel, Label guess) const;
  Label ask_tree(Point pixel, Label guess) const;

  std::span<const Point> sites_;
  int side_bits_ = 0;
  std::size_t columns_ = 0;
  std::size_t rows_ = 0;
  std::vector<std::uint32_t> starts_;  // For each square, row by row, and one more.
  // The sites in that order, and then the first a few more times, so that whole lanes can be read.
  std::vector<std::int32_t> xs_;
  std::vector<std::int32_t> ys_;
  std::vector<Label> labels_;
  // Building it takes longer than all the rest, and evenly spread sites never need it.
  mutable std::once_flag tree_is_built_;
  mutable std::optional<KdTree> tree_;
};

// Whatever beats the guess is no further from the pixel along either axis than the guess is in all.
// False also if that leaves too many to try.
inline bool NearestSites::is_plainly_nearest(Point pixel, Label guess) const {
  using Lanes = CheckLanes;
  constexpr std::int32_t far = 32'767;  // Two such squares add up within 31 bits.
  constexpr std::size_t most_rows = 16;
  constexpr std::uint32_t most_in_a_row = 128;
  const double across = sites_[guess].x - pixel.x;
  const double down = sites_[guess].y - pixel.y;
  const double square = across * across + down * down;
  if (square >= double{far} * far) return false;
  const auto guessed = static_cast<std::int32_t>(square);
  const auto reach = static_cast<std::int32_t>(std::sqrt(square));
  const std::size_t left = square_of(pixel.x - reach, columns_);
  const std::size_t right = square_of(pixel.x + reach, columns_);
  const std::size_t top = square_of(pixel.y - reach, rows_);
  const std::size_t bottom = square_of(pixel.y + reach, rows_);
  if (bottom - top >= most_rows) return false;
  const auto gaps = [](const std::int32_t* coordinates, std::int32_t from) {
    Lanes gap(coordinates);
    gap.all = gap.all > from ? gap.all - from : from - gap.all;
    gap.all = gap.all < far ? gap.all : far;
    return gap;
  };
  Lanes beaten;
  for (std::size_t row = top; row <= bottom; ++row) {
    std::uint32_t next = starts_[row * columns_ + left];
    const std::uint32_t end = starts_[row * columns_ + right + 1];
    if (end - next > most_in_a_row) return false;
    do {  // Trying sites beyond the range does no harm.
      const Lanes dx = gaps(&xs_[next], pixel.x);
      const Lanes dy = gaps(&ys_[next], pixel.y);
      const auto wins_ties = Lanes(&labels_[next]).all < static_cast<std::int32_t>(guess);  // -1.
      beaten.all |= dx.all * dx.all + dy.all * dy.all + wins_ties < guessed;
      next += Lanes::count;
    } while (next < end);
  }
  return beaten.or_of_all() == 0;
}

}  // namespace voronoi
