#include "files/expected_scores.hpp"

#include "files/number_row.hpp"

#include <assay/support/csv.hpp>

#include <algorithm>
#include <cmath>

namespace cnn {
namespace {

template <class Real>
std::string shortest(Real value) {
  std::string text;
  append_row<Real>(text, {&value, 1});
  text.pop_back();
  return text;
}

}  // namespace

template <class Real>
void ExpectedScores::compare(std::span<const Real> scores, std::size_t outputs) {
  for (; !scores.empty() && fault_.empty(); scores = scores.subspan(outputs), ++rows_) {
    const std::span<const Line> line = file_.take(1);
    fault_line_ = line.empty() ? file_.lines_read() : line[0].number;
    fault_ = line.empty() ? "the file ends after " + std::to_string(rows_) +
                                " rows, but there are more matrices"
                          : difference(line[0], scores.first(outputs));
  }
}

template <class Real>
std::string ExpectedScores::difference(const Line& line, std::span<const Real> scores) const {
  std::vector<double> expected(scores.size());
  const ParsedRow row = parse_row(line.text, assay::delimiter_of(line.text), std::span(expected));
  if (!row.fault.empty()) return row.fault;
  if (row.fields != scores.size()) {
    return "this row has " + std::to_string(row.fields) + " numbers, not " +
           std::to_string(scores.size());
  }
  for (std::size_t index = 0; index < scores.size(); ++index) {
    const double larger = std::max<double>(std::abs(expected[index]), std::abs(scores[index]));
    if (std::abs(expected[index] - scores[index]) <= tolerance_ * larger) continue;
    return "number " + std::to_string(index + 1) + " is " + shortest(expected[index]) +
           ", but the result is " + shortest(scores[index]) + "; the tolerance is " +
           shortest(tolerance_);
  }
  return {};
}

void ExpectedScores::conclude() {
  if (!fault_.empty()) file_.fail(fault_line_, fault_);
  if (file_.peek(1).empty()) return;
  file_.fail(file_.peek(1)[0].number,
             "the file goes on after a row for each of the " + std::to_string(rows_) + " matrices");
}

template void ExpectedScores::compare(std::span<const float>, std::size_t);
template void ExpectedScores::compare(std::span<const double>, std::size_t);

}  // namespace cnn
