#include "files/image_reader.hpp"

#include "files/number_row.hpp"

#include <assay/support/csv.hpp>

#include <cmath>
#include <utility>
#include <vector>

namespace cnn {

using std::to_string;

ImageReader::ImageReader(const std::filesystem::path& path, int least_side, int most_side)
    : file_(path), side_(least_side) {
  if (file_.peek(1).empty()) file_.fail(1, "the file is empty");
  const Line first = file_.take(1)[0];
  double count = 0;
  const ParsedRow parsed =
      parse_row(first.text, assay::delimiter_of(first.text), std::span(&count, 1));
  if (!parsed.fault.empty() || parsed.fields != 1 || count < 0 || count > 1e12 ||
      count != std::floor(count)) {
    file_.fail(first.number, "the first line must be the number of matrices, not '" +
                                 assay::excerpt(first.text) + "'");
  }
  count_line_ = first.number;
  count_ = static_cast<std::size_t>(count);
  if (count_ == 0) return;

  if (file_.peek(1).empty()) fail_short();
  const Line line = file_.peek(1)[0];
  delimiter_ = assay::delimiter_of(line.text);
  const ParsedRow row = parse_row<double>(line.text, delimiter_, {});
  if (!row.fault.empty()) file_.fail(line.number, row.fault);
  if (std::cmp_less(row.fields, least_side) || std::cmp_greater(row.fields, most_side)) {
    file_.fail(line.number, "this row has " + to_string(row.fields) +
                                " numbers, but the network takes " + to_string(least_side) +
                                (most_side > least_side ? " to " + to_string(most_side) : ""));
  }
  side_ = static_cast<int>(row.fields);
}

template <class Real>
void ImageReader::read(std::span<Real> images, int threads) {
  const std::size_t side = side_;
  std::vector<ParsedRow> rows;
  while (!images.empty()) {
    const std::span<const Line> lines = file_.take(images.size() / side);
    if (lines.empty()) fail_short();
    rows.resize(lines.size());
#pragma omp parallel for num_threads(threads) schedule(guided)
    for (std::size_t index = 0; index < lines.size(); ++index) {
      rows[index] = parse_row(lines[index].text, delimiter_, images.subspan(index * side, side));
    }
    for (std::size_t index = 0; index < lines.size(); ++index) {
      if (!rows[index].fault.empty()) file_.fail(lines[index].number, rows[index].fault);
      if (rows[index].fields == side) continue;
      file_.fail(lines[index].number, "this row has " + to_string(rows[index].fields) +
                                          " numbers, but the first has " + to_string(side));
    }
    rows_read_ += lines.size();
    images = images.subspan(lines.size() * side);
  }
  if (rows_read_ == count_ * side && !file_.peek(1).empty()) {
    file_.fail(file_.peek(1)[0].number, "the data goes on, but " + announced());
  }
}

void ImageReader::fail_short() const {
  const std::size_t rows = rows_read_ % side_;
  file_.fail(file_.lines_read(),
             "the file ends after " + to_string(rows_read_ / side_) + " matrices" +
                 (rows > 0 ? " and " + to_string(rows) + " rows" : "") + ", but " + announced());
}

std::string ImageReader::announced() const {
  return "line " + to_string(count_line_) + " announces " + to_string(count_) + " matrices";
}

template void ImageReader::read(std::span<float>, int);
template void ImageReader::read(std::span<double>, int);

}  // namespace cnn
