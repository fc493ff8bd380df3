#include "store/builder.hpp"

#include "store/origins.hpp"

#include <array>
#include <cmath>
#include <unordered_map>

namespace assay::host {
namespace {

void fill_speedups(Results& results) {
  const auto baseline = results.attributes.text("baseline");
  const auto& groups = results.cases.get<Integers>("run_group");
  const auto& variants = results.cases.get<Texts>("variant");
  const auto& median_s = results.cases.get<Reals>("median_s");
  std::unordered_map<std::int64_t, std::size_t> baseline_rows;
  // A baseline that is itself tuned has many rows, of which its best counts.
  const auto winners = results.cases.get_or<Integers>("run_best", 0);
  const auto rank_of = [&](std::size_t row) {
    return std::pair(-winners[row], std::isnan(median_s[row]) ? HUGE_VAL : median_s[row]);
  };
  for (std::size_t row = 0; row < groups.size(); ++row) {
    if (variants[row] != baseline) continue;
    std::size_t& best = baseline_rows.try_emplace(groups[row], row).first->second;
    if (rank_of(row) < rank_of(best)) best = row;
  }
  const Origins origins(results);
  const Integers bounds = upper_bounds(results.cases);
  const auto problems = results.cases.get_or<Texts>("run_problem", "");
  auto& speedups = results.cases.get<Reals>("speedup");
  for (std::size_t row = 0; row < groups.size(); ++row) {
    const auto found = baseline_rows.find(groups[row]);
    const bool is_fair = found != baseline_rows.end() && bounds[row] == 0 &&
                         bounds[found->second] == 0 && problems[row] == problems[found->second] &&
                         origins.among(std::array{row, found->second}) == Mismatch::none;
    speedups[row] = is_fair ? median_s[found->second] / median_s[row] : not_a_number;
  }
}

void fill_bandwidth_shares(Results& results, const Integers& machine) {
  const auto& host_limits = results.machines.get<Reals>("memory_bytes_per_s");
  const auto& gpu_limits = results.machines.get<Reals>("gpu_bytes_per_s");
  const auto& devices = results.cases.get<Texts>("device");
  const auto& rates = results.cases.get<Reals>("bytes_per_s");
  auto& shares = results.cases.get<Reals>("run_bandwidth_share");
  const Integers bounds = upper_bounds(results.cases);
  for (std::size_t row = 0; row < shares.size(); ++row) {
    const double limit = (devices[row] == "cuda" ? gpu_limits : host_limits)[machine[row]];
    shares[row] = bounds[row] == 0 ? rates[row] / limit : not_a_number;
  }
}

void fill_roof_shares(Results& results, const Integers& machine) {
  Table& cases = results.cases;
  if (!cases.has("run_roof_share")) return;
  const auto& devices = cases.get<Texts>("device");
  const auto& precisions = cases.get<Texts>("run_precision");
  const auto& rates = cases.get<Reals>("run_operations_per_s");
  const auto& of_bandwidth = cases.get<Reals>("run_bandwidth_share");
  auto& of_peak = cases.get<Reals>("run_compute_share");
  auto& of_roof = cases.get<Reals>("run_roof_share");
  const Integers bounds = upper_bounds(cases);
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    const Row host{&results.machines, static_cast<std::size_t>(machine[row])};
    of_peak[row] = bounds[row] == 0 && !precisions[row].empty()
                       ? rates[row] / peak_of(host, devices[row] == "cuda", precisions[row])
                       : not_a_number;
    of_roof[row] = std::fmax(of_peak[row], of_bandwidth[row]);
  }
}

}  // namespace

void fill_relative_columns(Results& results) {
  if (results.cases.rows() == 0) return;
  const auto& machine = results.cases.get<Integers>("machine");
  for (const std::size_t number : machine)
    if (number >= results.machines.rows()) fail("there is no machine {}", number);
  fill_speedups(results);
  fill_bandwidth_shares(results, machine);
  fill_roof_shares(results, machine);
}

}  // namespace assay::host
