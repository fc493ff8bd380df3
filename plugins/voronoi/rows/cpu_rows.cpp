#include "rows/cpu_rows.hpp"

#include "counting_sort.hpp"

#include <assay/support/simd.hpp>

#include <algorithm>
#include <cstring>

namespace voronoi {
namespace {

constexpr std::int32_t band_height = 64;

struct Bounds {
  Point low;
  Size size;

  static Bounds of(std::span<const Point> sites) {
    Point low = sites[0];
    Point high = low;
    for (const Point site : sites) {
      low = {std::min(low.x, site.x), std::min(low.y, site.y)};
      high = {std::max(high.x, site.x), std::max(high.y, site.y)};
    }
    return {low, {high.x - low.x + 1, high.y - low.y + 1}};
  }
  std::uint32_t bin(Point point) const { return point.y - low.y; }
  std::uint32_t column(Point point) const { return point.x - low.x; }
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
        ys_(nearest_.size()),
        chosen_(nearest_.size()),
        stays_(nearest_.size()),
        all_(nearest_.size()),
        visible_(nearest_.size()),
        envelope_(nearest_.size() + 1) {}

  void start_at(std::int32_t y) {
    for (std::size_t column = 0; column < nearest_.size(); ++column) {
      const Site* below =
          std::partition_point(&sites_[columns_[column]] + 1, sites_.data() + columns_[column + 1],
                               [&](const Site& site) { return site.at.y <= y; });
      move_to(column, static_cast<std::uint32_t>(below - sites_.data() - 1));
      all_.xs[column] = sites_[nearest_[column]].at.x;
    }
  }

  // Rows must follow each other.
  void solve(std::int32_t y, Label* row) {
    move_down_to(y);
    std::size_t count = nearest_.size();
    for (std::size_t column = 0; column < count; ++column) {
      const double gap = ys_[column] - y;
      all_.heights[column] = all_.xs[column] * all_.xs[column] + gap * gap;
    }
    std::size_t visible = drop_hidden(all_, count);
    while (visible < count - count / 8) {
      count = visible;
      visible = drop_hidden(visible_, count);
    }
    const std::size_t pieces = find_envelope(visible);
    envelope_[pieces].start = width_;
    for (std::size_t index = 0; index < pieces; ++index)
      fill(row, envelope_[index].start, envelope_[index + 1].start, envelope_[index].label);
  }

 private:
  // A site's squared distance at pixel x, less x squared, is height - 2 x times its column. In
  // doubles, which hold these exactly.
  struct Lines {
    explicit Lines(std::size_t count) : xs(count), heights(count), labels(count) {}
    std::vector<double> xs;
    std::vector<double> heights;
    std::vector<Label> labels;
  };
  struct Piece {
    double column;
    double height;
    Label label;
    std::int32_t start;  // The first pixel at which it beats the piece before.
  };

  // In two passes, as a branch for each column would be hard to predict.
  void move_down_to(std::int32_t y) {
    std::size_t count = 0;
    for (std::uint32_t column = 0; column < nearest_.size(); ++column) {
      chosen_[count] = column;
      count += until_[column] < y ? 1 : 0;
    }
    for (const std::uint32_t column : std::span(chosen_).first(count))
      move_to(column, nearest_[column] + 1);
  }

  void move_to(std::size_t column, std::uint32_t index) {
    const Site& site = sites_[index];
    nearest_[column] = index;
    ys_[column] = site.at.y;
    all_.labels[column] = site.label;
    until_[column] = INT32_MAX;
    if (index + 1 == columns_[column + 1]) return;
    const Site& next = sites_[index + 1];
    until_[column] = (site.at.y + next.at.y - (next.label < site.label ? 1 : 0)) >> 1;
  }

  // A column wins nowhere if it is above the chord between two others. Dropping most such with
  // SIMD spares the envelope its mispredicted branches.
  std::size_t drop_hidden(const Lines& from, std::size_t count) {
    constexpr std::size_t reach = 3;
    const double* xs = from.xs.data();
    const double* heights = from.heights.data();
    const Label* labels = from.labels.data();
    std::int64_t* stays = stays_.data();
    // Rounding is monotonic, so it cannot turn the comparison around.
    const auto is_under_chord = [=](std::size_t at, std::size_t step) {
      return static_cast<std::int64_t>(
          (heights[at] - heights[at - step]) * (xs[at + step] - xs[at]) <=
          (heights[at + step] - heights[at]) * (xs[at] - xs[at - step]));
    };
    std::fill_n(stays, std::min(count, reach), 1);
    std::fill(stays + count - std::min(count, reach), stays + count, 1);
    for (std::size_t at = reach; at + reach < count; ++at)
      stays[at] = is_under_chord(at, 1) & is_under_chord(at, reach);
    std::size_t kept = 0;
    std::uint32_t* chosen = chosen_.data();
    for (std::uint32_t at = 0; at < count; ++at) {
      chosen[kept] = at;
      kept += stays[at];
    }
    for (std::size_t to = 0; to < kept; ++to) {
      visible_.xs[to] = xs[chosen[to]];
      visible_.heights[to] = heights[chosen[to]];
      visible_.labels[to] = labels[chosen[to]];
    }
    return kept;
  }

  std::size_t find_envelope(std::size_t visible) {
    std::size_t count = 0;
    for (std::size_t index = 0; index < visible; ++index) {
      Piece next{visible_.xs[index], visible_.heights[index], visible_.labels[index], 0};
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
  std::vector<std::int32_t> ys_;
  std::vector<std::uint32_t> chosen_;
  std::vector<std::int64_t> stays_;  // As wide as a double, for SIMD.
  Lines all_;
  Lines visible_;
  std::vector<Piece> envelope_;
};

}  // namespace

bool CpuRows::suits(std::span<const Point> sites) const {
  const Size spread = Bounds::of(sites).size;
  return spread.width <= 4 * size_.width && spread.height <= 4 * size_.height;
}

void CpuRows::bin(std::span<const Point> sites) {
  const Bounds bounds = Bounds::of(sites);
  starts_.resize(bounds.size.height + 1);
  by_row_.resize(sites.size());
  sort_into_bins(sites, bounds, starts_, by_row_);

  // Of the sites on one pixel, only the first can win.
  std::vector<std::int32_t> last_row(bounds.size.width, INT32_MIN);
  starts_.assign(bounds.size.width + 1, 0);
  std::size_t distinct = 0;
  for (const Site site : by_row_) {
    const std::uint32_t column = bounds.column(site.at);
    const std::uint32_t is_new = last_row[column] != site.at.y ? 1 : 0;
    last_row[column] = site.at.y;
    starts_[column + 1] += is_new;
    by_row_[distinct] = site;
    distinct += is_new;
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  columns_.clear();
  std::ranges::unique_copy(starts_, std::back_inserter(columns_));
  sites_.resize(distinct);
  for (const Site& site : std::span(by_row_).first(distinct))
    sites_[starts_[bounds.column(site.at)]++] = site;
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
