// A line of numbers.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace cnn {

struct ParsedRow {
  std::size_t fields;
  std::string fault;  // Empty if all are numbers within the range of Real.
};

// Stores as many of the numbers as there is room for. The delimiter is from assay::delimiter_of.
template <class Real>
ParsedRow parse_row(std::string_view row, char delimiter, std::span<Real> values);

// With commas, each number in the shortest form that reads back exactly, and a newline.
template <class Real>
void append_row(std::string& text, std::span<const Real> values);

}  // namespace cnn
