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

// Of a target cell.
struct Sums {
  Lanes total;
  Lanes size;  // Of the terms, for the tolerance.
  Lanes weight;
  LaneMask present;
};

// What some cells add to the integrals.
struct Part {
  Lanes integral;
  Lanes size;
  Lanes written;
  LaneMask weights_cancel;
};

// The sum of work(first, end) over blocks of cells. It uses threads, but gives the sum and the
// fault that one would.
template <class Work>
Part add_up(CellIndex cells, int threads, Work work) {
  const auto length = std::clamp<CellIndex>(cells / 256, 1, 4096);
  std::vector<Part> parts((cells - 1) / length + 1);
  std::vector<std::exception_ptr> faults(parts.size());
#pragma omp parallel for num_threads(threads) schedule(guided)
  for (CellIndex first = 0; first < cells; first += length) {
    try {
      assay::with_simd(
          [&] { parts[first / length] = work(first, std::min(first + length, cells)); });
    } catch (...) {
      faults[first / length] = std::current_exception();
    }
  }
  for (const std::exception_ptr& fault : faults) {
    if (fault) std::rethrow_exception(fault);
  }
  Part all{};
  for (const Part& part : parts) {
    all = {all.integral + part.integral, all.size + part.size, all.written + part.written,
           all.weights_cancel | part.weights_cancel};
  }
  return all;
}

// A few slices, each in a lane.
class PassCheck {
 public:
  PassCheck(const Scene& scene, const Weights& weights, const OverlapsByTarget& rows,
            const Slices& slices, std::size_t first, const AsWritten& as_written)
      : scene_(scene),
        weights_(weights),
        rows_(rows),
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

  void conduct(double allowance, std::span<Integrals> integrals) const {
    const bool are_means = !slices_.needs_finish() && !as_written_ &&
                           !slices_.any_has(first_, count_, second_order | sums);
    const Part after = add_up(weights_.target_cells, scene_.threads, [&](auto first, auto end) {
      if (!are_means) return check(first, end);
      return scales_ ? check_means<true>(first, end, *scales_)
                     : check_means<false>(first, end, values_);
    });
    const Part before = add_up(weights_.source_cells, scene_.threads,
                               [&](auto first, auto end) { return sum_sources(first, end); });
    for (int lane = 0; lane < count_; ++lane) {
      integrals[slice(lane)] = {missing, missing};
      if (has(lane, largest | smallest)) continue;
      const double change = std::fabs(after.integral[lane] - before.integral[lane]);
      const bool must_agree = scene_.target_tiles_sphere() && after.weights_cancel[lane] == 0;
      if (must_agree && !(change <= allowance * (before.size[lane] + after.size[lane]))) {
        throw assay::Wrong(std::setprecision(14), "the integral of slice ", slice(lane),
                           " went from ", before.integral[lane], " to ", after.integral[lane]);
      }
      integrals[slice(lane)] = {before.integral[lane],
                                as_written_ ? after.written[lane] : after.integral[lane]};
    }
  }

 private:
  std::size_t slice(int lane) const { return first_ + lane; }
  bool has(int lane, Recipe bits) const { return (slices_.recipes[slice(lane)] & bits) != 0; }

  void find_slopes() {
    const Overlaps& overlaps = weights_.overlaps;
    slopes_.resize(weights_.source_cells);
#pragma omp parallel for num_threads(scene_.threads)
    for (std::size_t first = 0; first < overlaps.size; ++first) {
      const CellIndex source = overlaps.source[first];
      if (first > 0 && source == overlaps.source[first - 1]) continue;
      std::size_t end = first;
      while (end < overlaps.size && overlaps.source[end] == source) ++end;
      for (int lane = 0; lane < count_; ++lane) {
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

  Part sum_sources(CellIndex first, CellIndex end) const {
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

  // A quick test that is stricter than check(), which has the last word where it fails.
  template <bool IsScaled>
  Part check_means(CellIndex first, CellIndex end, LaneRows<const double> scales) const {
    const LaneRows values = values_;
    const LaneRows results = results_;
    const CellIndex* sources = rows_.sources.data();
    const double* areas = rows_.areas.data();
    Part part{};
    LaneMask right = ~LaneMask{};
    for (CellIndex target = first; target < end; ++target) {
      values.prefetch(sources + rows_.starts[target]);
      if (IsScaled) scales.prefetch(sources + rows_.starts[target]);
      prefetch_ahead(sources + rows_.starts[target]);
      prefetch_ahead(areas + rows_.starts[target]);
      Lanes total{};
      Lanes weight{};
      LaneMask present{};
      for (std::size_t at = rows_.starts[target]; at < rows_.starts[target + 1]; ++at) {
        const Lanes value = values.load(sources[at]);
        Lanes area = all_lanes(areas[at]);
        if (IsScaled) area *= scales.load(sources[at]);
        if (IsScaled) present |= is_present(value);
        total += is_present(value) ? area * value : 0;
        weight += is_present(value) ? area : 0;
      }
      const Lanes result = results.load(target);
      const Lanes amount = is_present(result) ? result * weight : 0;
      right &= magnitude(amount - total) <= agreement * magnitude(total);
      right &= IsScaled
                   ? (is_present(result) == present) & ~(present & (weight == 0) & (result != 0))
                   : is_present(result) ^ (weight == 0);
      part.integral += amount;
      part.size += magnitude(total);
    }
    return in_all_lanes(right) ? part : check(first, end);
  }

  Sums sum_row(CellIndex target) const {
    values_.prefetch(&rows_.sources[rows_.starts[target]]);
    Sums cell{};
    for (std::size_t at = rows_.starts[target]; at < rows_.starts[target + 1]; ++at) {
      const CellIndex source = rows_.sources[at];
      const Lanes value = values_.load(source);
      Lanes weight = all_lanes(rows_.areas[at]);
      if (scales_) weight *= scales_->load(source);
      Lanes change{};
      if (!slopes_.empty()) {
        change = slopes_[source].east * rows_.distances[at].east +
                 slopes_[source].north * rows_.distances[at].north;
      }
      const LaneMask present = is_present(value);
      cell.total += present ? weight * (value + change) : 0;
      cell.size += present ? magnitude(weight) * (magnitude(value) + magnitude(change)) : 0;
      cell.weight += present ? weight : 0;
      cell.present |= present;
    }
    return cell;
  }

  Finish::Sums survey_row(CellIndex target, int lane) const {
    Finish::Sums cell;
    const double sign = has(lane, smallest) ? -1 : 1;
    for (std::size_t at = rows_.starts[target]; at < rows_.starts[target + 1]; ++at) {
      const std::size_t place = slice(lane) * weights_.source_cells + rows_.sources[at];
      const double scale = slices_.scales != nullptr ? slices_.scales[place] : 1;
      const double value = slices_.values[place];
      if (!std::isnan(scale))
        cell.covered += rows_.areas[at] * (has(lane, scaled_cover) ? scale : 1);
      if (std::isnan(value) || scale == 0) continue;
      cell.with_values += rows_.areas[at];
      if (!(sign * cell.extreme >= sign * value)) cell.extreme = value;
    }
    return cell;
  }

  Part check(CellIndex first, CellIndex end) const {
    Part part{};
    for (CellIndex target = first; target < end; ++target) {
      const Sums cell = sum_row(target);
      part.size += cell.size;
      for (int lane = 0; lane < count_; ++lane) check_result(target, lane, cell, part);
    }
    return part;
  }

  void check_result(CellIndex target, int lane, const Sums& cell, Part& part) const {
    const double result = slices_.results[slice(lane) * weights_.target_cells + target];
    const double total = cell.total[lane];
    double divisor = has(lane, sums) ? 1 : cell.weight[lane];
    Finish::Sums survey;
    if (slices_.needs_finish()) survey = survey_row(target, lane);
    if (slices_.scales_by_cover && !has(lane, sums | by_volume) && divisor != 0) {
      const double inverse = slices_.target_areas[target] / survey.covered;
      divisor *= has(lane, scaled_cover) ? inverse : std::max(inverse, 1.0);
    }
    const auto require = [&](double expected) {
      if (std::isnan(expected) ? !std::isnan(result) : result != expected)
        refuse(lane, target, result, expected);
    };
    // At the very limit, either answer is right.
    const double leeway = std::isnan(result) ? 1 + agreement : 1 - agreement;
    if (cell.present[lane] == 0 || survey.with_values < leeway * slices_.least_area(target)) {
      require(missing);
      part.integral[lane] += total;  // What is dropped on purpose is no leak.
    } else if (has(lane, largest | smallest)) {
      require(survey.extreme);
    } else if (divisor == 0) {
      require(0);
      if (total != 0) part.weights_cancel[lane] = -1;
    } else if (std::fabs(result * divisor - total) <= agreement * cell.size[lane]) {
      part.integral[lane] += result * divisor;
      if (!as_written_) return;
      part.written[lane] +=
          as_written_(slice(lane), result) * divisor * scene_.odd_targets.share_of(target);
    } else {
      refuse(lane, target, result, total / divisor);
    }
  }

  [[noreturn, gnu::noinline]] void refuse(int lane, CellIndex target, double result,
                                          double expected) const {
    throw assay::Wrong(std::setprecision(14), "in slice ", slice(lane), ", ",
                       scene_.target.describe(target), " is ", result, " instead of ", expected);
  }

  const Scene& scene_;
  const Weights& weights_;
  const OverlapsByTarget& rows_;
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

OverlapsByTarget::OverlapsByTarget(const Weights& weights)
    : starts(weights.target_cells + std::size_t{2}),
      sources(weights.overlaps.size + prefetch_distance),
      areas(weights.overlaps.size),
      distances(weights.overlaps.distance != nullptr ? weights.overlaps.size : 0) {
  const Overlaps& overlaps = weights.overlaps;
  for (const CellIndex target : std::span(overlaps.target, overlaps.size)) ++starts[target + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::size_t index = 0; index < overlaps.size; ++index) {
    const std::size_t at = starts[overlaps.target[index] + 1]++;
    sources[at] = overlaps.source[index];
    areas[at] = overlaps.area[index];
    if (overlaps.distance != nullptr)
      distances[at] = {overlaps.distance[2 * index], overlaps.distance[2 * index + 1]};
  }
}

std::vector<Integrals> check_slices(const Scene& scene, const Cover& cover, const Weights& weights,
                                    const OverlapsByTarget& rows, const Slices& slices,
                                    const AsWritten& as_written) {
  std::vector<Integrals> integrals(slices.count);
  for (std::size_t first = 0; first < slices.count; first += slices_per_pass)
    PassCheck(scene, weights, rows, slices, first, as_written).conduct(cover.allowance, integrals);
  return integrals;
}

}  // namespace xgrid
