#include "files/number_row.hpp"

#include <assay/support/csv_numbers.hpp>

#include <fast_float/fast_float.h>

namespace cnn {
namespace {

// With quotes, a plus sign, a decimal comma or a fault.
template <class Real>
ParsedRow parse_any_row(std::string_view text, char delimiter, std::span<Real> values) try {
  const auto fault_of = [](double number) {
    return std::isfinite(static_cast<Real>(number)) ? "" : "is too large for float32";
  };
  assay::CsvRow row;
  assay::CsvReader(text, delimiter).next(row);
  assay::DecimalMarks marks(delimiter == ';');
  for (std::size_t index = 0; index < row.fields.size(); ++index) {
    const std::string name = "number " + std::to_string(index + 1);
    const double number = assay::read_number(row.fields[index], 0, name, marks, fault_of);
    if (index < values.size()) values[index] = static_cast<Real>(number);
  }
  marks.check();
  return {row.fields.size(), row.fields.empty() ? "this row has no numbers" : ""};
} catch (const assay::TextError& error) {
  return {0, error.what()};
}

// The number of fields, or 0 unless all are plain numbers. Inlining the library saves a tenth.
template <class Real>
[[gnu::flatten]] std::size_t parse_plain_row(std::string_view row, char delimiter,
                                             std::span<Real> values) {
  const char* const end = row.data() + row.size();
  std::size_t fields = 0;
  for (const char* next = row.data(); next != end; ++next) {
    while (*next == ' ' && next + 1 != end) ++next;
    // Signs are random, so the library's branch on them would often be mispredicted.
    const int minus = *next == '-' ? 1 : 0;
    double size = 0;
    const auto [stop, error] = fast_float::from_chars(next + minus, end, size);
    const auto value = static_cast<Real>(size * (1 - 2 * minus));
    if (error != std::errc() || std::signbit(size) || !std::isfinite(value)) break;
    if (fields < values.size()) values[fields] = value;
    ++fields;
    if (stop == end) return fields;
    if (*stop != delimiter) break;
    next = stop;
  }
  return 0;
}

}  // namespace

template <class Real>
ParsedRow parse_row(std::string_view row, char delimiter, std::span<Real> values) {
  const std::size_t fields = parse_plain_row(row, delimiter, values);
  return fields > 0 ? ParsedRow{fields, {}} : parse_any_row(row, delimiter, values);
}

template <class Real>
void append_row(std::string& text, std::span<const Real> values) {
  std::array<char, 32> digits{};
  for (const Real value : values) {
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
    text += ',';
  }
  text.back() = '\n';
}

template ParsedRow parse_row(std::string_view, char, std::span<float>);
template ParsedRow parse_row(std::string_view, char, std::span<double>);
template void append_row(std::string&, std::span<const float>);
template void append_row(std::string&, std::span<const double>);

}  // namespace cnn
