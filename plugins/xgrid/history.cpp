#include "history.hpp"

#include <array>
#include <charconv>
#include <ctime>
#include <filesystem>

namespace xgrid {
namespace {

std::string for_shell(const std::string& word) {
  const auto is_safe = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+.,:=@").find(letter) != std::string::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_safe)) return word;
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? "'\\''" : std::string(1, letter);
  return text + "'";
}

std::string shortest(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts))};
}

}  // namespace

std::string history_line(const assay::Case& c) {
  std::string line = utc_now() + ": runner xgrid";
  const auto add = [&](const char* name, const std::string& value) {
    line += std::string(" --") + name + " " + for_shell(value);
  };
  for (const char* name :
       {"input_file", "input_grid", "input_mosaic", "output_grid", "output_mosaic", "weight_file",
        "remap_file", "esmf_file", "output_file"}) {
    if (c.has(name)) add(name, std::filesystem::path(c.text(name)).filename());
  }
  for (const char* name : {"scalar_field", "weight_field", "edges", "format"}) {
    if (c.has(name)) add(name, c.text(name));
  }
  if (c.text("interp_method") != "conserve_order1") add("interp_method", c.text("interp_method"));
  for (const char* name : {"cube", "output_cube", "nlon", "nlat", "KlevelBegin", "KlevelEnd",
                           "LstepBegin", "LstepEnd"}) {
    if (c.has(name)) add(name, std::to_string(c.integer(name)));
  }
  for (const char* name : {"deflation", "shuffle"}) {
    if (c.integer(name) >= 0) add(name, std::to_string(c.integer(name)));
  }
  for (const char* name : {"stretch_factor", "target_lon", "target_lat"}) {
    if (c.has(name)) add(name, shortest(c.real(name)));
  }
  const std::initializer_list<std::pair<const char*, double>> defaults{
      {"lonBegin", 0},    {"lonEnd", 360},   {"latBegin", -90},
      {"latEnd", 90},     {"shift_fac", 18}, {"sliver_threshold", 1e-6},
      {"min_coverage", 0}};
  for (const auto& [name, usual] : defaults) {
    if (c.real(name) != usual) add(name, shortest(c.real(name)));
  }
  for (const char* name : {"great_circle_algorithm", "target_grid", "standard_dimension"}) {
    if (c.boolean(name)) line += std::string(" --") + name;
  }
  return line;
}

}  // namespace xgrid
