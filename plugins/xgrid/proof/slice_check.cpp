#include "proof/slice_check.hpp"

#include "search/distances.hpp"

#include <assay/failure.hpp>

#include <algorithm>
#include <exception>
#include <iomanip>

namespace xgrid {
namespace {

class SliceCheck {
 public:
  SliceCheck(const Scene& scene, const Cover& cover, const Weights& weights, const Slices& slices,
             std::size_t slice, const AsWritten& as_written)
      : scene_(scene),
        cover_(cover),
        weights_(weights),
        as_written_(as_written),
        slice_(slice),
        recipe_(slices.recipes[slice]),
        values_(slices.values + slice * weights.source_cells),
        scales_(slices.scales != nullptr ? slices.scales + slice * weights.source_cells : nullptr),
        target_areas_((recipe_ & (sums | by_volume)) == 0 ? slices.target_areas : nullptr),
        results_(slices.results + slice * weights.target_cells),
        sums_(weights.target_cells) {}

  Integrals conduct() {
    if ((recipe_ & (largest | smallest)) != 0) {
      compare_extremes();
      return {missing, missing};
    }
    scatter();
    const double after = compare_results();
    KahanSum before;
    double size = 0;
    for (CellIndex cell = 0; cell < weights_.source_cells; ++cell) {
      if (std::isnan(values_[cell])) continue;
      const double amount = values_[cell] * scale_of(cell) * scene_.source_areas.of_cell[cell];
      before.add(amount);
      size += std::fabs(amount);
    }
    const bool must_agree = scene_.target_areas.tiles_sphere() && !weights_cancel_;
    if (must_agree && !(std::fabs(after - before.value()) <= cover_.allowance * (size + size_))) {
      throw assay::Wrong(std::setprecision(14), "the integral of slice ", slice_, " went from ",
                         before.value(), " to ", after);
    }
    return {before.value(), written_.value()};
  }

 private:
  struct Sums {
    double total = 0;
    double size = 0;  // Of the terms, for the tolerance.
    double weight = 0;
    bool present = false;
    double covered = 0;
  };

  double scale_of(CellIndex cell) const { return scales_ != nullptr ? scales_[cell] : 1; }

  void scatter() {
    const Overlaps& overlaps = weights_.overlaps;
    for (std::size_t first = 0, end = 0; first < overlaps.size; first = end) {
      const CellIndex source = overlaps.source[first];
      while (end < overlaps.size && overlaps.source[end] == source) ++end;
      if (target_areas_ != nullptr && !std::isnan(scale_of(source))) {
        const double counted = (recipe_ & scaled_cover) != 0 ? scale_of(source) : 1;
        for (std::size_t index = first; index < end; ++index)
          sums_[overlaps.target[index]].covered += counted * overlaps.area[index];
      }
      if (std::isnan(values_[source])) continue;
      const bool sloped = (recipe_ & second_order) != 0;
      Slope slope;
      if (sloped) {
        const Neighbourhood around(weights_.stencil, values_, source);
        slope = around.slope();
        if ((recipe_ & monotonic) != 0) {
          slope = around.limited(slope, overlaps.distance + 2 * first, end - first);
        }
      }
      for (std::size_t index = first; index < end; ++index) {
        const double* distance = sloped ? overlaps.distance + 2 * index : nullptr;
        const double change = sloped ? slope.east * distance[0] + slope.north * distance[1] : 0;
        const double weight = overlaps.area[index] * scale_of(source);
        Sums& cell = sums_[overlaps.target[index]];
        cell = {cell.total + weight * (values_[source] + change),
                cell.size + std::fabs(weight) * (std::fabs(values_[source]) + std::fabs(change)),
                cell.weight + weight, true, cell.covered};
      }
    }
  }

  void compare_extremes() const {
    const Overlaps& overlaps = weights_.overlaps;
    const double sign = (recipe_ & largest) != 0 ? 1 : -1;
    std::vector<double> extremes(weights_.target_cells, missing);
    for (std::size_t index = 0; index < overlaps.size; ++index) {
      const double value = values_[overlaps.source[index]];
      if (std::isnan(value) || scale_of(overlaps.source[index]) == 0) continue;
      double& extreme = extremes[overlaps.target[index]];
      if (!(sign * extreme >= sign * value)) extreme = value;
    }
    for (CellIndex target = 0; target < weights_.target_cells; ++target) {
      if (std::isnan(extremes[target]) ? !std::isnan(results_[target])
                                       : results_[target] != extremes[target])
        refuse(target, extremes[target]);
    }
  }

  [[noreturn]] void refuse(CellIndex target, double expected) const {
    throw assay::Wrong(std::setprecision(14), "in slice ", slice_, ", ",
                       scene_.target.describe(target), " is ", results_[target], " instead of ",
                       expected);
  }

  // Returns the integral of the results.
  double compare_results() {
    KahanSum integral;
    for (CellIndex target = 0; target < weights_.target_cells; ++target) {
      const Sums& cell = sums_[target];
      const double result = results_[target];
      double divisor = (recipe_ & sums) != 0 ? 1 : cell.weight;
      if (target_areas_ != nullptr && divisor != 0) {
        const double inverse_cover = target_areas_[target] / cell.covered;
        divisor *= (recipe_ & scaled_cover) != 0 ? inverse_cover : std::max(inverse_cover, 1.0);
      }
      const bool right = !cell.present ? std::isnan(result)
                         : divisor == 0
                             ? result == 0
                             : std::fabs(result * divisor - cell.total) <= 1e-11 * cell.size;
      if (!right)
        refuse(target, !cell.present ? missing : (divisor == 0 ? 0 : cell.total / divisor));
      if (!cell.present) continue;
      weights_cancel_ = weights_cancel_ || (divisor == 0 && cell.total != 0);
      integral.add(result * divisor);
      written_.add((as_written_ ? as_written_(slice_, result) : result) * divisor *
                   scene_.odd_targets.share_of(target));
      size_ += cell.size;
    }
    return integral.value();
  }

  const Scene& scene_;
  const Cover& cover_;
  const Weights& weights_;
  const AsWritten& as_written_;
  std::size_t slice_;
  Recipe recipe_;
  const double* values_;
  const double* scales_;
  const double* target_areas_;
  const double* results_;
  std::vector<Sums> sums_;
  KahanSum written_;
  double size_ = 0;
  bool weights_cancel_ = false;
};

}  // namespace

std::vector<Integrals> check_slices(const Scene& scene, const Cover& cover, const Weights& weights,
                                    const Slices& slices, const AsWritten& as_written) {
  std::vector<Integrals> integrals(slices.count);
  std::vector<std::exception_ptr> faults(slices.count);
#pragma omp parallel for num_threads(scene.threads) schedule(dynamic)
  for (std::size_t slice = 0; slice < slices.count; ++slice) {
    try {
      integrals[slice] = SliceCheck(scene, cover, weights, slices, slice, as_written).conduct();
    } catch (...) {
      faults[slice] = std::current_exception();
    }
  }
  for (const std::exception_ptr& fault : faults) {
    if (fault) std::rethrow_exception(fault);
  }
  return integrals;
}

}  // namespace xgrid
