#include "start/start_state.hpp"

#include <assay/support/csv_layout.hpp>

#include <numeric>
#include <sstream>

namespace boids {
namespace {

using assay::CsvError;
using assay::CsvRow;
using assay::TableStart;
using Fields = std::vector<std::string>;

constexpr std::array column_names{"x", "y", "z", "vx", "vy", "vz"};

struct Layout {
  TableStart start;
  Fields header;
  std::vector<std::size_t> columns;  // Of the first three names, or of all six.
};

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

std::optional<Layout> with_header(const TableStart& start) {
  Layout layout{start, start.header(), {}};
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

std::optional<Layout> without_header(const TableStart& start) {
  std::vector<std::size_t> columns(start.data_row().size());
  if (columns.empty()) return {};
  if (columns.size() != 3 && columns.size() != 6) {
    throw CsvError(start.line,
                   "this row has " + std::to_string(columns.size()) +
                       " field(s), not 3 or 6, and no header above it names x, y and z");
  }
  std::iota(columns.begin(), columns.end(), 0);
  return Layout{start, {}, columns};
}

// Columns are taken by their order only if no row above could be naming them otherwise.
void refuse_unknown_header(std::string_view text, const Layout& bare) {
  const auto line = assay::find_table(text, [&](const TableStart& start) {
    const bool heads = start.line < bare.start.line && start.delimiter == bare.start.delimiter &&
                       start.header().size() == bare.columns.size();
    return heads ? std::optional(start.line) : std::nullopt;
  });
  if (line) throw CsvError(*line, "this looks like a header, but does not name x, y and z");
}

class StateReader {
 public:
  StateReader(Layout layout, float scene_scale)
      : layout_(std::move(layout)),
        scene_scale_(scene_scale),
        marks_(layout_.start.delimiter == ';') {}

  std::vector<Boid> read() {
    std::vector<Boid> boids;
    layout_.start.each_row(layout_.header, [&](const CsvRow& row) {
      if (!is_comment(row)) boids.push_back(boid(row));
    });
    if (boids.empty()) throw CsvError(layout_.start.line, "there are no boids below this header");
    marks_.check();
    return boids;
  }

 private:
  // An id such as "# 12" still starts a row of data.
  bool is_comment(const CsvRow& row) const {
    const auto is_data = [&](std::size_t column) {
      return column > 0 && column < row.fields.size() && TableStart::is_number(row.fields[column]);
    };
    return assay::starts_comment(row.fields[0]) && !std::ranges::all_of(layout_.columns, is_data);
  }

  Boid boid(const CsvRow& row) {
    const std::size_t most = std::max(layout_.header.size(), layout_.columns.size());
    if (row.fields.size() > most) {
      throw CsvError(row.line, "this row has " + std::to_string(row.fields.size()) +
                                   " fields, not " + std::to_string(most));
    }
    std::array<float, column_names.size()> values{};
    for (std::size_t index = 0; index < layout_.columns.size(); ++index) {
      values[index] = value(row, index);
    }
    return {{values[0], values[1], values[2]}, {values[3], values[4], values[5]}};
  }

  float value(const CsvRow& row, std::size_t index) {
    const std::size_t column = layout_.columns[index];
    const std::string field = column < row.fields.size() ? row.fields[column] : "";
    const auto reject = [&](const auto&... cause) {
      std::ostringstream text;
      text << column_names[index] << (field.empty() ? " " : " '" + assay::excerpt(field) + "' ");
      (text << ... << cause);
      return CsvError(row.line, text.str());
    };
    const std::optional<double> number = TableStart::number(field);
    if (!number) throw reject(field.empty() ? "is missing" : "is not a number");
    if (std::abs(*number) > largest_length) throw reject("is beyond ", largest_length);
    const auto rounded = static_cast<float>(*number);
    if (index < 3 && std::abs(rounded) > scene_scale_) {
      throw reject("is outside the cube, as scene_scale is ", scene_scale_);
    }
    marks_.note(field, row.line);
    if (index == 0) totals_.note(row, *number);
    return rounded;
  }

  Layout layout_;
  float scene_scale_;
  assay::DecimalMarks marks_;
  assay::TotalsGuard totals_;
};

}  // namespace

HostFlock read_flock(const std::filesystem::path& path, float scene_scale) {
  const std::vector<Boid> boids = assay::read_csv_file(path, [&](std::string_view text) {
    auto layout = assay::find_table(text, with_header);
    if (!layout) layout = assay::find_table(text, without_header);
    if (!layout) throw CsvError(1, "found neither columns named x, y and z, nor 3 or 6 of numbers");
    if (layout->header.empty()) refuse_unknown_header(text, *layout);
    return StateReader(*layout, scene_scale).read();
  });
  if (boids.size() > max_boids) throw std::runtime_error(path.string() + " has over 2^30 boids");
  HostFlock flock(boids.size());
  for (std::size_t id = 0; id < boids.size(); ++id) flock.view().store(id, boids[id]);
  return flock;
}

}  // namespace boids
