#include "common/units.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace assay::host {
namespace {

struct Unit {
  double size;
  const char* name;
};

constexpr std::array time_units{Unit{1e-9, "ns"}, Unit{1e-6, "µs"}, Unit{1e-3, "ms"}, Unit{1, "s"}};
constexpr std::array rate_units{Unit{1, ""}, Unit{1e3, "k"}, Unit{1e6, "M"}, Unit{1e9, "G"},
                                Unit{1e12, "T"}};

template <std::size_t Count>
Unit fitting(const std::array<Unit, Count>& units, double value) {
  for (const Unit& unit : units)
    if (value / unit.size < 999.5) return unit;
  return units.back();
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

std::string format_ratio(double ratio) {
  if (std::isnan(ratio)) return {};
  if (std::isinf(ratio)) return "∞";
  return ratio < 0.1 ? fmt::format("{:.3g}", ratio) : fmt::format("{:.3f}", ratio);
}

std::string format_ratio_interval(double low, double high) {
  return std::isnan(low) ? "" : format_ratio(low) + "–" + format_ratio(high);
}

std::string format_objective(const std::string& column, double value) {
  return column == "median_s" ? format_time(value) : fmt::format("{} {:.5g}", column, value);
}

std::string format_duration(double seconds) {
  if (seconds < 59.5) return fmt::format("{:.{}f} s", seconds, seconds < 9.95 ? 1 : 0);
  const auto whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace assay::host
