#include "views/figures.hpp"

#include "common/precisions.hpp"
#include "common/units.hpp"
#include "protocol/probes.hpp"
#include "store/manifest.hpp"

#include <cmath>

namespace assay::host {
namespace {

template <class Format>
auto of_value(Format format) {
  return [format](double value, std::size_t /*row*/) { return format(value); };
}

}  // namespace

void Figures::add(const std::string& title, const std::string& name, const Format& format,
                  const char* if_bound) {
  if (!cases_.has(name) || contains(added_, name)) return;
  added_.push_back(name);
  const auto& values = cases_.get<Reals>(name);
  grid_.add(title, 'r', [&](std::size_t row) {
    const std::string text = std::isnan(values[row]) ? "" : format(values[row], row);
    return bounds_[row] != 0 && !text.empty() ? if_bound + text : text;
  });
}

void Figures::add_median() {
  add("median", "median_s", of_value(format_time), "≤ ");
}

void Figures::add_rates() {
  const auto precisions = cases_.get_or<Texts>("run_precision", "");
  add("throughput", "items_per_s", of_value([](double rate) { return format_rate(rate); }), "≥ ");
  add("bandwidth", "bytes_per_s", of_value([](double rate) { return format_rate(rate, "B"); }),
      "≥ ");
  add(
      "compute", "run_operations_per_s",
      [&](double rate, std::size_t row) {
        return format_rate(rate, operation_unit(precisions[row]));
      },
      "≥ ");
  const auto of_bandwidth = cases_.get_or<Reals>("run_bandwidth_share", not_a_number);
  const auto of_peak = cases_.get_or<Reals>("run_compute_share", not_a_number);
  const auto nearer = [&](std::size_t row) { return std::fmax(of_bandwidth[row], of_peak[row]); };
  grid_.add("of limit", 'r', [&](std::size_t row) {
    // The roof that could not be measured may be the nearer.
    const bool lacks_one =
        (Row{&cases_, row}.real("bytes_per_s") > 0 && std::isnan(of_bandwidth[row])) ||
        (has_peak(precisions[row]) && std::isnan(of_peak[row]));
    std::string share = format_share(nearer(row));
    if (!lacks_one || share.empty()) return share;
    return share.starts_with('<') ? std::string() : "≥ " + share;
  });
  if (!std::ranges::all_of(of_peak, [](double share) { return std::isnan(share); })) {
    grid_.add("limit", 'l', [&](std::size_t row) -> std::string {
      if (nearer(row) == of_peak[row]) return precisions[row];
      return std::isnan(nearer(row)) ? "" : "memory";
    });
  }
  add("speed-up", "speedup", of_value([](double ratio) { return format_number(ratio) + "×"; }));
}

void Figures::add_resources() {
  add_stored("run_registers");
  add("spills", "run_spill_bytes",
      of_value([](double bytes) { return bytes > 0 ? cell_text(bytes) + " B" : ""; }));
}

void Figures::add_probed(const Attributes& attributes) {
  add_stored("run_launches");
  add("DRAM", "run_dram_read_bytes", [&](double read, std::size_t row) {
    return format_quantity(read + Row{&cases_, row}.real("run_dram_written_bytes"), "B");
  });
  add("instructions a cycle", "run_instructions", [&](double instructions, std::size_t row) {
    return format_number(instructions / Row{&cases_, row}.real("run_cycles"));
  });
  add("energy", "run_energy_j", [&](double joules, std::size_t row) {
    const double error = Row{&cases_, row}.real("run_energy_error_j") / joules;
    return fmt::format("{} ± {:.0f}%", format_quantity(joules, "J"), std::ceil(100 * error));
  });
  add_stored("run_power_w");
  for (const std::string& listed :
       split(read_manifest(attributes.text("plan"))["measure.counters"], ',')) {
    const std::string name = counter_column(trim(listed));
    add(trim(listed), name,
        of_value([&](double value) { return format_quantity(value, cases_.column(name).units); }));
  }
}

void Figures::add_metrics() {
  for (const Column& column : cases_.columns)
    if (column.role == "metric") add_stored(column.name);
}

void Figures::add_stored(const std::string& name) {
  if (!cases_.has(name)) return;
  const Column& column = cases_.column(name);
  add(column_title(name), name,
      of_value([&](double value) { return format_cell(name, value, column.units); }));
}

}  // namespace assay::host
