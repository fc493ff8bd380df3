#include "files/network_file.hpp"

#include "files/line_reader.hpp"
#include "files/number_row.hpp"

#include <assay/support/csv.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace cnn {
namespace {

struct Row {
  std::size_t line;
  std::size_t length;
};

// Empty lines carry no meaning, so the weights begin where the rows' length changes most. Only if
// it never changes does the first gap say where.
std::size_t count_filters(std::span<const Row> rows) {
  std::size_t filters = 0;
  double largest = 0;
  for (std::size_t index = 1; index < rows.size(); ++index) {
    const auto [shorter, longer] = std::minmax(rows[index - 1].length, rows[index].length);
    const bool gap = rows[index].line > rows[index - 1].line + 1;
    const double change = static_cast<double>(longer - shorter) + (gap ? 0.5 : 0);
    if (change > largest) largest = change, filters = index;
  }
  return filters;
}

// The length of most of the rows, which must be that of all.
std::size_t common_length(const LineReader& file, std::span<const Row> rows, const char* kind) {
  std::map<std::size_t, std::size_t> votes;
  std::size_t length = rows[0].length;
  for (const Row& row : rows) {
    if (++votes[row.length] > votes[length]) length = row.length;
  }
  for (const Row& row : rows) {
    if (row.length == length) continue;
    file.fail(row.line, "this row has " + std::to_string(row.length) + " numbers, but the other " +
                            kind + " have " + std::to_string(length));
  }
  return length;
}

// 0 if it is no square.
std::size_t side_of(std::size_t area) {
  const auto side = static_cast<std::size_t>(std::llround(std::sqrt(area)));
  return side * side == area ? side : 0;
}

Shape shape_of(const LineReader& file, std::span<const Row> rows) {
  const std::size_t filters = count_filters(rows);
  if (filters == 0) {
    file.fail(file.lines_read(),
              rows.empty()
                  ? "the file is empty"
                  : "all rows are alike, so either the filters or the output weights are missing");
  }
  const std::size_t taps = common_length(file, rows.first(filters), "filters");
  const std::size_t weights = common_length(file, rows.subspan(filters), "outputs");
  if (side_of(taps) == 0)
    file.fail(rows[0].line, "a filter of " + std::to_string(taps) + " numbers is not square");
  const std::size_t across = weights % filters == 0 ? side_of(weights / filters) : 0;
  if (across == 0 || across * side_of(taps) > largest_side) {
    file.fail(rows[filters].line, std::to_string(weights) + " weights do not fit " +
                                      std::to_string(filters) +
                                      " filter(s) on a square of patches");
  }
  return {static_cast<int>(across * side_of(taps)), static_cast<int>(side_of(taps)),
          static_cast<int>(filters), static_cast<int>(rows.size() - filters)};
}

}  // namespace

template <class Real>
NetworkFile<Real> read_network(const std::filesystem::path& path) {
  LineReader file(path);
  std::vector<Row> rows;
  std::vector<Real> numbers;
  while (!file.peek(1).empty()) {
    const Line line = file.take(1)[0];
    const std::size_t before = numbers.size();
    numbers.resize(before + line.text.size() / 2 + 1);
    const ParsedRow row =
        parse_row(line.text, assay::delimiter_of(line.text), std::span(numbers).subspan(before));
    if (!row.fault.empty()) file.fail(line.number, row.fault);
    numbers.resize(before + row.fields);
    rows.push_back({line.number, row.fields});
  }
  const Shape shape = shape_of(file, rows);
  const auto weights = numbers.begin() + std::ptrdiff_t{shape.filters} * shape.taps();
  return {shape, {numbers.begin(), weights}, {weights, numbers.end()}};
}

template NetworkFile<float> read_network(const std::filesystem::path&);
template NetworkFile<double> read_network(const std::filesystem::path&);

}  // namespace cnn
