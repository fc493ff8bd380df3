// A space that has been measured in full, for tuning_spaces.py. Each row of the table is up to 16
// integers and then a time, or "failed".
#include <assay/plugin.hpp>

#include <fstream>
#include <map>

namespace {

constexpr int most_axes = 16;

std::string axis_name(int axis) {
  return "p" + std::to_string(axis);
}

const std::string* find_time(assay::Case& c) {
  static const auto times = [&] {
    std::map<std::string, std::string> rows;
    std::ifstream lines(c.text("table"));
    for (std::string line; std::getline(lines, line);)
      rows[line.substr(0, line.rfind(',') + 1)] = line.substr(line.rfind(',') + 1);
    return rows;
  }();
  std::string key;
  for (int axis = 0; axis < most_axes && c.has(axis_name(axis).c_str()); ++axis)
    key += std::to_string(c.integer(axis_name(axis).c_str())) + ',';
  const auto found = times.find(key);
  return found != times.end() ? &found->second : nullptr;
}

struct Table {
  static void resolve(assay::Case& c) {
    if (find_time(c) == nullptr) throw assay::Skipped("it breaks a restriction");
  }
  static void setup(assay::Case& c) { c.make_output<double>("time", {1}); }
  static void verify(assay::Case& c) {
    if (!(c.output<double>("time")[0] > 0)) throw assay::Wrong("it is no time");
  }
};

struct LookUp {
  static void run(assay::Case& c) {
    const std::string& text = *find_time(c);
    if (text.starts_with("failed")) throw assay::Infeasible("it failed when it was measured");
    c.report("time_ms", c.output<double>("time")[0] = std::stod(text));
  }
};

}  // namespace

ASSAY_PLUGIN(plugin) {
  plugin.workload<Table>("tuning_table", "Looks a configuration up");
  plugin.text("table", "The CSV file").input_path();
  for (int axis = 0; axis < most_axes; ++axis) plugin.integer(axis_name(axis), "A parameter");
  plugin.metric("time_ms", "As it was measured");
  plugin.variant<LookUp>("cpu.look_up", "Reads the table");
}
