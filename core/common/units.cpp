#include "common/units.hpp"

#include "common/reserved.hpp"
#include "common/text.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>

namespace assay::host {
namespace {

struct Unit {
  double size;
  const char* name;
};

constexpr std::array time_units{Unit{1e-9, "ns"}, Unit{1e-6, "µs"}, Unit{1e-3, "ms"}, Unit{1, "s"}};
constexpr std::array rate_units{Unit{1, ""},    Unit{1e3, "k"},  Unit{1e6, "M"},
                                Unit{1e9, "G"}, Unit{1e12, "T"}, Unit{1e15, "P"}};

template <std::size_t Count>
Unit fitting(const std::array<Unit, Count>& units, double value) {
  for (const Unit& unit : units)
    if (value / unit.size < 999.5) return unit;
  return units.back();
}

struct HostColumn {
  std::string title;
  std::string units;
};

HostColumn in_words(std::string name) {
  if (name == "items_per_s") return {"throughput", "1/s"};
  if (name == "bytes_per_s") return {"bandwidth", "B/s"};
  if (name == "run_operations_per_s") return {"compute", "FLOP/s"};
  if (name.starts_with(reserved_prefix))
    name.erase(0, reserved_prefix.size());
  else if (!contains(case_column_names, name))
    return {name, ""};
  if (name.find("__") != std::string::npos) return {name, ""};  // CUPTI's own.
  const std::size_t last = name.rfind('_');
  const std::string ending = name.substr(last + 1);
  const std::map<std::string, std::string> units{
      {"bytes", "B"}, {"hz", "Hz"}, {"j", "J"}, {"s", "s"}, {"w", "W"}};
  if (units.contains(ending))
    return {replace_all(name.substr(0, last), "_", " "), units.at(ending)};
  return {replace_all(name, "_", " "),
          contains(Names{"occupancy", "rate", "share", "use"}, ending) ? "%" : ""};
}

}  // namespace

std::string format_number(double value) {
  if (std::isnan(value)) return {};
  const double size = std::abs(value);
  if (size < 0.9995) return fmt::format("{:.3g}", value);
  if (size < 9.995) return fmt::format("{:.2f}", value);
  return fmt::format("{:.{}f}", value, size < 99.95 ? 1 : 0);
}

std::string format_time(double seconds) {
  if (std::isnan(seconds)) return {};
  const Unit unit = fitting(time_units, seconds);
  return fmt::format("{} {}", format_number(seconds / unit.size), unit.name);
}

std::string format_interval(double low_s, double high_s) {
  if (std::isnan(low_s)) return {};
  const Unit unit = fitting(time_units, high_s);
  return fmt::format("{}–{}", format_number(low_s / unit.size), format_time(high_s));
}

std::string format_rate(double per_second, const char* unit) {
  if (std::isnan(per_second)) return {};
  const Unit prefix = fitting(rate_units, per_second);
  return fmt::format("{} {}{}/s", format_number(per_second / prefix.size), prefix.name, unit);
}

std::string format_share(double share) {
  if (std::isnan(share)) return {};
  return share < 0.0095 ? "<1%" : fmt::format("{:.0f}%", 100 * share);
}

std::string format_quantity(double value, const std::string& units) {
  if (std::isnan(value)) return {};
  if (units == "s" && value > 0) return format_time(value);
  if (units == "ns" && value > 0) return format_time(1e-9 * value);
  if (units.ends_with("/s") && value >= 1)
    return format_rate(value, units == "1/s" ? "" : units.substr(0, units.size() - 2).c_str());
  const std::string gap = units.empty() ? "" : " ";
  if (units == "J" && value > 0 && value < 1) return replace_all(format_time(value), "s", "J");
  if (units == "B" && value >= 1e3) return replace_all(format_rate(value, "B"), "/s", "");
  const bool is_count = value == std::round(value) && std::abs(value) < 1e15;
  return (is_count                ? fmt::format("{:.0f}", value)
          : std::abs(value) < 1e6 ? format_number(value)
                                  : fmt::format("{:.3g}", value)) +
         gap + units;
}

std::string format_ratio(double ratio) {
  if (std::isnan(ratio)) return {};
  if (std::isinf(ratio)) return "∞";
  return ratio < 0.1 ? fmt::format("{:.3g}", ratio) : fmt::format("{:.3f}", ratio);
}

std::string format_ratio_interval(double low, double high) {
  return std::isnan(low) ? "" : format_ratio(low) + "–" + format_ratio(high);
}

std::string format_score(const std::string& column, double value) {
  const HostColumn words = in_words(column);
  return words.title == column ? fmt::format("{:.5g}", value)
                               : format_cell(column, value, words.units);
}

std::string format_objective(const std::string& column, double value) {
  return (column == "median_s" ? "" : column_title(column) + " ") + format_score(column, value);
}

std::string column_title(const std::string& column) {
  return in_words(column).title;
}

std::string format_cell(const std::string& column, double value, const std::string& units) {
  const std::string own = in_words(column).units;
  return own == "%" ? format_share(value) : format_quantity(value, units.empty() ? own : units);
}

std::string format_duration(double seconds) {
  if (seconds < 59.5) return fmt::format("{:.{}f} s", seconds, seconds < 9.95 ? 1 : 0);
  const auto whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace assay::host
