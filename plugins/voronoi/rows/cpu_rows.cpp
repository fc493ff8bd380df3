#include "rows/cpu_rows.hpp"

#include "counting_sort.hpp"

#include <assay/support/simd.hpp>

#include <algorithm>
#include <cstring>

namespace voronoi {
namespace {

constexpr std::int32_t band_height = 64;

struct OneBinPerRow {
  static std::uint32_t bin(Point point) { return point.y; }
};

// One thread's work. For each column that has sites, it keeps the nearest to the current row.
class RowSolver {
 public:
  RowSolver(std::int32_t width, std::span<const Site> sites, std::span<const std::uint32_t> columns)
      : width_(width),
        sites_(sites),
        columns_(columns),
        nearest_(columns.size() - 1),
        until_(nearest_.size()),
        xs_(nearest_.size()),
        ys_(nearest_.size()),
        labels_(nearest_.size()),
        heights_(nearest_.size()),
        is_hidden_(nearest_.size()),
        visible_(nearest_.size()),
        envelope_(nearest_.size() + 1) {}

  void start_at(std::int32_t y) {
    for (std::size_t column = 0; column < nearest_.size(); ++column) {
      const auto below =
          std::partition_point(&sites_[columns_[column]] + 1, sites_.data() + columns_[column + 1],
                               [&](const Site& site) { return site.at.y <= y; });
      move_to(column, static_cast<std::uint32_t>(below - sites_.data() - 1));
      xs_[column] = sites_[nearest_[column]].at.x;
    }
  }

  // Rows must follow each other.
  void solve(std::int32_t y, Label* row) {
    std::size_t count = 0;
    for (std::uint32_t column = 0; column < nearest_.size(); ++column) {
      visible_[count] = column;
      count += until_[column] < y ? 1 : 0;
    }
    for (const std::uint32_t column : std::span(visible_).first(count))
      move_to(column, nearest_[column] + 1);
    const std::size_t pieces = find_envelope(find_visible(y));
    envelope_[pieces].start = width_;
    for (std::size_t index = 0; index < pieces; ++index)
      fill(row, envelope_[index].start, envelope_[index + 1].start, envelope_[index].label);
  }

 private:
  // A site's squared distance at pixel x, less x squared, is height - 2 x times its column. In
  // doubles, which hold these exactly.
  struct Piece {
    double column;
    double height;
    Label label;
    std::int32_t start;  // The first pixel at which it beats the piece before.
  };

  void move_to(std::size_t column, std::uint32_t index) {
    const Site& site = sites_[index];
    nearest_[column] = index;
    ys_[column] = site.at.y;
    labels_[column] = site.label;
    until_[column] = INT32_MAX;
    if (index + 1 == columns_[column + 1]) return;
    const Site& next = sites_[index + 1];
    until_[column] = (site.at.y + next.at.y - (next.label < site.label ? 1 : 0)) / 2;
  }

  // A column wins nowhere if it is above the chord between two others. Testing a few with SIMD
  // spares the envelope most of its mispredicted branches.
  std::size_t find_visible(std::int32_t y) {
    const std::size_t count = nearest_.size();
    const double* xs = xs_.data();
    double* heights = heights_.data();
    std::int64_t* is_hidden = is_hidden_.data();
    for (std::size_t column = 0; column < count; ++column) {
      const double gap = ys_[column] - y;
      heights[column] = xs[column] * xs[column] + gap * gap;
      is_hidden[column] = 0;
    }
    for (const std::size_t step : {1, 2, 4}) {
      for (std::size_t at = step; at + step < count; ++at) {
        // Rounding is monotonic, so it cannot turn the comparison around.
        is_hidden[at] |= (heights[at] - heights[at - step]) * (xs[at + step] - xs[at]) >
                         (heights[at + step] - heights[at]) * (xs[at] - xs[at - step]);
      }
    }
    std::size_t visible = 0;
    for (std::uint32_t column = 0; column < count; ++column) {
      visible_[visible] = column;
      visible += 1 - is_hidden[column];
    }
    return visible;
  }

  std::size_t find_envelope(std::size_t visible) {
    std::size_t count = 0;
    for (const std::uint32_t column : std::span(visible_).first(visible)) {
      Piece next{xs_[column], heights_[column], labels_[column], 0};
      double start = 0;
      for (; count > 0; --count) {
        const Piece& last = envelope_[count - 1];
        const double behind = next.height - last.height - (next.label < last.label ? 1 : 0);
        const double gain = 2 * (next.column - last.column);
        if (behind < gain * last.start) continue;
        start = behind / gain + 1;
        break;
      }
      if (start >= width_) continue;
      next.start = static_cast<std::int32_t>(start);
      envelope_[count++] = next;
    }
    return count;
  }

  // It may write past the end, where the next piece then writes.
  void fill(Label* row, std::int32_t begin, std::int32_t end, Label label) const {
    constexpr std::int32_t lanes = 8;
    using Lanes = Label __attribute__((vector_size(lanes * sizeof(Label))));
    const Lanes repeated = Lanes{} + label;
    for (; begin < end && begin + lanes <= width_; begin += lanes)
      std::memcpy(row + begin, &repeated, sizeof repeated);
    for (; begin < end; ++begin) row[begin] = label;
  }

  std::int32_t width_;
  std::span<const Site> sites_;
  std::span<const std::uint32_t> columns_;
  std::vector<std::uint32_t> nearest_;  // An index into sites_.
  std::vector<std::int32_t> until_;     // The last row for which it is.
  std::vector<double> xs_;
  std::vector<std::int32_t> ys_;
  std::vector<Label> labels_;
  std::vector<double> heights_;
  std::vector<std::int64_t> is_hidden_;
  std::vector<std::uint32_t> visible_;
  std::vector<Piece> envelope_;
};

}  // namespace

void CpuRows::bin(std::span<const Point> sites) {
  starts_.resize(size_.height + 1);
  by_row_.resize(sites.size());
  sort_into_bins(sites, OneBinPerRow{}, starts_, by_row_);

  // Of the sites on one pixel, only the first can win.
  std::vector<std::int32_t> last_row(size_.width, -1);
  starts_.assign(size_.width + 1, 0);
  std::size_t distinct = 0;
  for (const Site site : by_row_) {
    const std::uint32_t is_new = last_row[site.at.x] != site.at.y ? 1 : 0;
    last_row[site.at.x] = site.at.y;
    starts_[site.at.x + 1] += is_new;
    by_row_[distinct] = site;
    distinct += is_new;
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  columns_.clear();
  std::ranges::unique_copy(starts_, std::back_inserter(columns_));
  sites_.resize(distinct);
  for (const Site& site : std::span(by_row_).first(distinct)) sites_[starts_[site.at.x]++] = site;
}

void CpuRows::label(std::span<Label> labels) const {
  const std::int32_t bands = divide_up(size_.height, band_height);
#pragma omp parallel num_threads(std::min(threads_, bands)) if (labels.size() > 1 << 16)
  {
    RowSolver solver(size_.width, sites_, columns_);
#pragma omp for schedule(dynamic)
    for (std::int32_t band = 0; band < bands; ++band) {
      const std::int32_t end = std::min((band + 1) * band_height, size_.height);
      solver.start_at(band * band_height);
      assay::with_simd([&] {
        for (std::int32_t y = band * band_height; y < end; ++y)
          solver.solve(y, &labels[size_.offset({0, y})]);
      });
    }
  }
}

}  // namespace voronoi
