#include "start/start_state.hpp"

#include <assay/support/csv_numbers.hpp>

#include <numeric>
#include <sstream>

namespace boids {
namespace {

using assay::CsvError;
using assay::NumberColumns;
using assay::TableStart;
using Fields = std::vector<std::string>;

constexpr std::array column_names{"x", "y", "z", "vx", "vy", "vz"};

// "Velocity X (m/s)", "velX" and "x_vel" are all "vx", and "pos_x" is "x".
std::string canonical(const std::string& header) {
  std::string name;
  for (const std::string& word : assay::header_words(header)) name += word;
  for (const std::string kind : {"velocity", "vel", "v", "position", "pos", "p"}) {
    if (name.size() != kind.size() + 1) continue;
    const std::string prefix = kind[0] == 'v' ? "v" : "";
    if (name.starts_with(kind)) return prefix + name.back();
    if (name.ends_with(kind)) return prefix + name.front();
  }
  return name;
}

std::optional<NumberColumns> with_header(const TableStart& start) {
  NumberColumns layout{start, start.header(), {}};
  Fields names(layout.header.size());
  std::transform(layout.header.begin(), layout.header.end(), names.begin(), canonical);
  const auto count = [&](const char* name) { return std::count(names.begin(), names.end(), name); };
  if (count("x") == 0 || count("y") == 0 || count("z") == 0) return {};
  const bool moving = count("vx") + count("vy") + count("vz") > 0;
  if (!moving && names.size() >= column_names.size()) {
    throw CsvError(
        start.line,
        "the other columns may hold velocities: name them vx, vy and vz, or remove them");
  }
  for (const char* name : std::span(column_names).first(moving ? 6 : 3)) {
    if (count(name) != 1) {
      throw CsvError(start.line, (count(name) == 0 ? "there is no column for "
                                                   : "more than one column could be ") +
                                     std::string(name));
    }
    layout.columns.push_back(std::find(names.begin(), names.end(), name) - names.begin());
  }
  return layout;
}

std::optional<NumberColumns> without_header(const TableStart& start) {
  std::vector<std::size_t> columns(start.data_row().size());
  if (columns.empty()) return {};
  if (columns.size() != 3 && columns.size() != 6) {
    throw CsvError(start.line,
                   "this row has " + std::to_string(columns.size()) +
                       " field(s), not 3 or 6, and no header above it names x, y and z");
  }
  std::iota(columns.begin(), columns.end(), 0);
  return NumberColumns{start, {}, columns};
}

// Columns are taken by their order only if no row above could be naming them otherwise.
void refuse_unknown_header(std::string_view text, const NumberColumns& bare) {
  const auto line = assay::find_table(text, [&](const TableStart& start) {
    const bool heads = start.line < bare.start.line && start.delimiter == bare.start.delimiter &&
                       start.header().size() == bare.columns.size();
    return heads ? std::optional(start.line) : std::nullopt;
  });
  if (line) throw CsvError(*line, "this looks like a header, but does not name x, y and z");
}

NumberColumns find_columns(std::string_view text) {
  if (const auto headed = assay::find_table(text, with_header)) return *headed;
  const auto bare = assay::find_table(text, without_header);
  if (!bare) throw CsvError(1, "found neither columns named x, y and z, nor 3 or 6 of numbers");
  refuse_unknown_header(text, *bare);
  return *bare;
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
    const NumberColumns table = find_columns(text);
    const std::vector<double> numbers =
        assay::read_numbers(table, {column_names.begin(), column_names.end()}, fault_of);
    const std::size_t width = table.columns.size();
    const std::size_t boids = numbers.size() / width;
    if (boids == 0) throw CsvError(table.start.line, "there are no boids below this header");
    if (boids > max_boids) throw CsvError(table.start.line, "there are over 2^30 boids");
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
