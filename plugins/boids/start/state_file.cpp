#include "start/start_state.hpp"

#include <assay/support/csv_numbers.hpp>

#include <sstream>

namespace boids {
namespace {

constexpr std::array column_names{"x", "y", "z", "vx", "vy", "vz"};

// With "v|vel", these accept "vx", "velX (m/s)" and "x_vel".
std::vector<assay::FieldTest> axes_of(const std::string& kind) {
  const auto along = [&](const std::string& axis) {
    return assay::words_fit("(" + kind + ") ?" + axis + "|" + axis + " ?(" + kind + ")");
  };
  return {along("x"), along("y"), along("z")};
}

assay::Columns find_columns(assay::CsvTable& table) {
  assay::Columns columns = table.find_header(axes_of("position|pos|p|"));
  if (columns.empty()) {
    columns = table.find_data(assay::is_number_or_gap);
    if (columns.empty())
      throw assay::TextError(1, "found neither columns named x, y and z, nor 3 or 6 of numbers");
    if (columns.size() != 3 && columns.size() != 6)
      table.fail("this table has " + std::to_string(columns.size()) +
                 " column(s), not 3 or 6, and no header names x, y and z");
    if (columns[0] == 0 && !table.header().empty())
      table.fail("this looks like a header, but does not name x, y and z");
    return columns;
  }
  const auto velocity = axes_of("velocity|vel|v");
  if (table.has(velocity)) {
    for (const std::size_t column : table.columns_of(velocity)) columns.push_back(column);
  } else if (table.header().size() >= column_names.size() || table.has({velocity[0]}) ||
             table.has({velocity[1]}) || table.has({velocity[2]})) {
    table.fail("the other columns may hold velocities: have all of vx, vy and vz, or remove them");
  }
  return columns;
}

}  // namespace

HostFlock read_flock(const std::filesystem::path& path, float scene_scale) {
  const auto fault_of = [&](std::size_t index, double number) {
    const auto stating = [](const char* cause, double limit) {
      return (std::ostringstream() << cause << limit).str();
    };
    if (std::abs(number) > largest_length) return stating("is beyond ", largest_length);
    const bool outside = index < 3 && std::abs(static_cast<float>(number)) > scene_scale;
    return outside ? stating("is outside the cube, as scene_scale is ", scene_scale) : "";
  };
  return assay::read_csv_file(path, [&](std::string_view text) {
    assay::CsvTable table(text);
    const assay::Columns columns = find_columns(table);
    const std::vector<double> numbers =
        assay::read_numbers(table, columns, {column_names.begin(), column_names.end()}, fault_of);
    const std::size_t width = columns.size();
    const std::size_t boids = numbers.size() / width;
    if (boids == 0) table.fail("there are no boids below this header");
    if (boids > max_boids) table.fail("there are over 2^30 boids");
    HostFlock flock(boids);
    for (std::size_t id = 0; id < boids; ++id) {
      std::array<float, column_names.size()> row{};
      std::copy_n(&numbers[id * width], width, row.begin());
      flock.view().store(id, {{row[0], row[1], row[2]}, {row[3], row[4], row[5]}});
    }
    return flock;
  });
}

}  // namespace boids
