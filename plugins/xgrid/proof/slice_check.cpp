#include "proof/slice_check.hpp"

#include "remap/lanes.hpp"

#include <assay/failure.hpp>

#include <algorithm>
#include <exception>
#include <iomanip>
#include <numeric>

namespace xgrid {
namespace {

constexpr double agreement = 1e-11;

struct Slopes {
  Lanes east;
  Lanes north;
};

// What a block of cells adds to the integrals.
struct Part {
  Lanes integral;
  Lanes size;  // Of the terms, for the tolerance.
  Lanes written;
  LaneMask weights_cancel;

  void add(const Part& more) {
    *this = {integral + more.integral, size + more.size, written + more.written,
             weights_cancel | more.weights_cancel};
  }
};

// A few slices, each in a lane.
class PassCheck {
 public:
  PassCheck(const Scene& scene, const Weights& weights, const OverlapBlocks& blocks,
            const Slices& slices, std::size_t first, const AsWritten& as_written)
      : scene_(scene),
        weights_(weights),
        blocks_(blocks),
        slices_(slices),
        as_written_(as_written),
        first_(first),
        count_(static_cast<int>(std::min<std::size_t>(slices_per_pass, slices.count - first))),
        values_(slices.values + first * weights.source_cells, weights.source_cells, count_),
        results_(slices.results + first * weights.target_cells, weights.target_cells, count_) {
    if (slices.scales != nullptr)
      scales_.emplace(slices.scales + first * weights.source_cells, weights.source_cells, count_);
    if (slices.any_has(first, count_, second_order)) find_slopes();
  }

  void conduct(double allowance, Integrals* integrals) const {
    const Part after = add_up(weights_.target_cells, OverlapBlocks::length,
                              [&](CellIndex first, CellIndex end) { return check(first, end); });
    const Part before = add_up(weights_.source_cells, 1 << 12,
                               [&](CellIndex first, CellIndex end) { return sum(first, end); });
    for (int lane = 0; lane < count_; ++lane) {
      if (has(lane, largest | smallest)) {
        integrals[lane] = {missing, missing};
        continue;
      }
      const double change = std::fabs(after.integral[lane] - before.integral[lane]);
      const bool must_agree = scene_.target_tiles_sphere() && after.weights_cancel[lane] == 0;
      if (must_agree && !(change <= allowance * (before.size[lane] + after.size[lane]))) {
        throw assay::Wrong(std::setprecision(14), "the integral of slice ", slice(lane),
                           " went from ", before.integral[lane], " to ", after.integral[lane]);
      }
      integrals[lane] = {before.integral[lane],
                         as_written_ ? after.written[lane] : after.integral[lane]};
    }
  }

 private:
  struct Sums {
    Lanes total;
    Lanes size;
    Lanes divisor;  // The weight, at first.
    LaneMask present;
  };
  using Block = std::array<Sums, OverlapBlocks::length>;

  std::size_t slice(int lane) const { return first_ + std::min(lane, count_ - 1); }
  bool has(int lane, Recipe bits) const { return (slices_.recipes[slice(lane)] & bits) != 0; }
  LaneMask lanes_with(Recipe bits) const {
    LaneMask mask{};
    for (int lane = 0; lane < slices_per_pass; ++lane) mask[lane] = has(lane, bits) ? -1 : 0;
    return mask;
  }
  std::span<const OverlapBlocks::Record> records_from(CellIndex first) const {
    const std::size_t* start = &blocks_.starts[first / OverlapBlocks::length];
    return std::span(blocks_.records).subspan(start[0], start[1] - start[0]);
  }

  // In threads, but with the sum and the fault that one thread would give.
  template <class Work>
  Part add_up(CellIndex cells, CellIndex length, Work work) const {
    std::vector<Part> parts((cells - 1) / length + 1);
    std::vector<std::exception_ptr> faults(parts.size());
#pragma omp parallel for num_threads(scene_.threads) schedule(guided)
    for (CellIndex block = 0; block < parts.size(); ++block) {
      try {
        assay::with_simd(
            [&] { parts[block] = work(block * length, std::min((block + 1) * length, cells)); });
      } catch (...) {
        faults[block] = std::current_exception();
      }
    }
    Part all{};
    for (std::size_t block = 0; block < parts.size(); ++block) {
      if (faults[block]) std::rethrow_exception(faults[block]);
      all.add(parts[block]);
    }
    return all;
  }

  void find_slopes() {
    const Overlaps& overlaps = weights_.overlaps;
    slopes_.resize(weights_.source_cells);
#pragma omp parallel for num_threads(scene_.threads)
    for (std::size_t first = 0; first < overlaps.size; ++first) {
      const CellIndex source = overlaps.source[first];
      if (first > 0 && source == overlaps.source[first - 1]) continue;
      std::size_t end = first;
      while (end < overlaps.size && overlaps.source[end] == source) ++end;
      for (int lane = 0; lane < slices_per_pass; ++lane) {
        if (!has(lane, second_order)) continue;
        const Neighbourhood around(weights_.stencil,
                                   slices_.values + slice(lane) * weights_.source_cells, source);
        Slope slope = around.slope();
        if (has(lane, monotonic))
          slope = around.limited(slope, overlaps.distance + 2 * first, end - first);
        slopes_[source].east[lane] = slope.east;
        slopes_[source].north[lane] = slope.north;
      }
    }
  }

  Part sum(CellIndex first, CellIndex end) const {
    Part part{};
    for (CellIndex cell = first; cell < end; ++cell) {
      const Lanes value = values_.load(cell);
      Lanes amount = value * scene_.source_areas.of_cell[cell];
      if (scales_) amount *= scales_->load(cell);
      amount = is_present(value) ? amount : 0;
      part.integral += amount;
      part.size += magnitude(amount);
    }
    return part;
  }

  // A plain pass has neither scales nor slopes, so a value is present where there is weight.
  template <bool IsPlain>
  void scatter(CellIndex first, Block& block) const {
    const LaneRows values = values_;
    for (const auto& record : records_from(first)) {
      Lanes value = values.load(record.source);
      const LaneMask present = is_present(value);
      Lanes weight = all_lanes(record.area);
      Lanes size = magnitude(value);
      if (!IsPlain && scales_) weight *= scales_->load(record.source);
      if (!IsPlain && !slopes_.empty()) {
        const Slope distance = blocks_.distances[&record - blocks_.records.data()];
        const Slopes& slopes = slopes_[record.source];
        const Lanes change = slopes.east * distance.east + slopes.north * distance.north;
        value += change;
        size += magnitude(change);
      }
      Sums& cell = block[record.target];
      cell.total += present ? weight * value : 0;
      cell.size += present ? magnitude(weight) * size : 0;
      cell.divisor += present ? weight : 0;
      if (!IsPlain) cell.present |= present;
    }
  }

  Part check(CellIndex first, CellIndex end) const {
    alignas(64) Block block{};
    scales_ || !slopes_.empty() ? scatter<false>(first, block) : scatter<true>(first, block);
    const LaneMask is_sum = lanes_with(sums);
    const LaneMask is_extreme = lanes_with(largest | smallest);
    for (Sums& cell : block) {
      cell.present |= cell.divisor != 0;
      cell.divisor = is_sum ? all_lanes(1) : cell.divisor;
    }
    Part part{};
    for (int lane = 0; lane < slices_per_pass && slices_.needs_finish(); ++lane)
      part.integral[lane] = check_finish(first, end, lane, block);

    const auto is_right = [&](CellIndex target) {
      const Sums& cell = block[target - first];
      const Lanes result = results_.load(target);
      const LaneMask agrees =
          magnitude(result * cell.divisor - cell.total) <= agreement * cell.size;
      return is_extreme |
             (cell.present ? (cell.divisor == 0 ? result == 0 : agrees) : ~is_present(result));
    };
    LaneMask wrong{};
    for (CellIndex target = first; target < end; ++target) {
      const Sums& cell = block[target - first];
      wrong |= ~is_right(target);
      part.integral += cell.present ? results_.load(target) * cell.divisor : 0;
      part.size += cell.size;
      part.weights_cancel |= (cell.divisor == 0) & (cell.total != 0);
    }
    for (int lane = 0; lane < count_; ++lane) {
      for (CellIndex target = first; target < end && wrong[lane] != 0; ++target) {
        if (is_right(target)[lane] != 0) continue;
        const Sums& cell = block[target - first];
        const double mean = cell.divisor[lane] == 0 ? 0 : cell.total[lane] / cell.divisor[lane];
        refuse(lane, target, cell.present[lane] != 0 ? mean : missing);
      }
      if (as_written_) part.written[lane] = sum_as_written(first, end, lane, block);
    }
    return part;
  }

  // Checks extremes, and brings the cover and the least coverage into the block's sums. Returns
  // the integral that the least coverage takes away.
  [[gnu::noinline]] double check_finish(CellIndex first, CellIndex end, int lane,
                                        Block& block) const {
    std::array<Finish::Sums, OverlapBlocks::length> cells{};
    const double sign = has(lane, smallest) ? -1 : 1;
    for (const auto& [source, target, area] : records_from(first)) {
      const std::size_t at = slice(lane) * weights_.source_cells + source;
      const double scale = slices_.scales != nullptr ? slices_.scales[at] : 1;
      const double value = slices_.values[at];
      Finish::Sums& cell = cells[target];
      if (!std::isnan(scale)) cell.covered += area * (has(lane, scaled_cover) ? scale : 1);
      if (std::isnan(value) || scale == 0) continue;
      cell.with_values += area;
      if (!(sign * cell.extreme >= sign * value)) cell.extreme = value;
    }
    double dropped = 0;
    for (CellIndex target = first; target < end; ++target) {
      const auto& [covered, with_values, extreme] = cells[target - first];
      Sums& cell = block[target - first];
      const double result = results_.load(target)[lane];
      // At the very limit, either answer is right.
      const double leeway = std::isnan(result) ? 1 + agreement : 1 - agreement;
      const bool is_sparse = with_values < leeway * slices_.least_area(target);
      if (has(lane, largest | smallest)) {
        const double expected = is_sparse ? missing : extreme;
        if (std::isnan(expected) ? !std::isnan(result) : result != expected)
          refuse(lane, target, expected);
      } else if (is_sparse) {
        cell.present[lane] = 0;
        dropped += cell.total[lane];
      } else if (slices_.scales_by_cover && !has(lane, sums | by_volume) &&
                 cell.divisor[lane] != 0) {
        const double inverse = slices_.target_areas[target] / covered;
        cell.divisor[lane] *= has(lane, scaled_cover) ? inverse : std::max(inverse, 1.0);
      }
    }
    return dropped;
  }

  [[gnu::noinline]] double sum_as_written(CellIndex first, CellIndex end, int lane,
                                          const Block& block) const {
    double total = 0;
    for (CellIndex target = first; target < end; ++target) {
      const Sums& cell = block[target - first];
      if (cell.present[lane] == 0) continue;
      total += as_written_(slice(lane), results_.load(target)[lane]) * cell.divisor[lane] *
               scene_.odd_targets.share_of(target);
    }
    return total;
  }

  [[noreturn, gnu::noinline]] void refuse(int lane, CellIndex target, double expected) const {
    const double result = results_.load(target)[lane];
    throw assay::Wrong(std::setprecision(14), "in slice ", slice(lane), ", ",
                       scene_.target.describe(target), " is ", result, " instead of ", expected);
  }

  const Scene& scene_;
  const Weights& weights_;
  const OverlapBlocks& blocks_;
  const Slices& slices_;
  const AsWritten& as_written_;
  std::size_t first_;
  int count_;
  LaneRows<const double> values_;
  LaneRows<const double> results_;
  std::optional<LaneRows<const double>> scales_;
  std::vector<Slopes> slopes_;
};

}  // namespace

OverlapBlocks::OverlapBlocks(const Weights& weights)
    : starts((weights.target_cells - 1) / length + 2),
      records(weights.overlaps.size),
      distances(weights.overlaps.distance != nullptr ? weights.overlaps.size : 0) {
  const Overlaps& overlaps = weights.overlaps;
  for (const CellIndex target : std::span(overlaps.target, overlaps.size))
    ++starts[target / length];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::size_t index = overlaps.size; index-- > 0;) {
    const CellIndex target = overlaps.target[index];
    const std::size_t at = --starts[target / length];
    records[at] = {overlaps.source[index], target % length, overlaps.area[index]};
    if (overlaps.distance != nullptr)
      distances[at] = {overlaps.distance[2 * index], overlaps.distance[2 * index + 1]};
  }
}

std::vector<Integrals> check_slices(const Scene& scene, const Cover& cover, const Weights& weights,
                                    const OverlapBlocks& blocks, const Slices& slices,
                                    const AsWritten& as_written) {
  std::vector<Integrals> integrals(slices.count);
  for (std::size_t first = 0; first < slices.count; first += slices_per_pass) {
    PassCheck(scene, weights, blocks, slices, first, as_written)
        .conduct(cover.allowance, &integrals[first]);
  }
  return integrals;
}

}  // namespace xgrid
