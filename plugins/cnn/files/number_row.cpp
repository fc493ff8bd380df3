#include "files/number_row.hpp"

#include "files/plain_decimal.hpp"

#include <assay/support/csv_layout.hpp>

#include <limits>

namespace cnn {
namespace {

struct Field {
  std::optional<double> number;
  std::string text;
  std::size_t length;  // With its quotes and blanks.
};

// For all but a plain number: quotes, blanks around it, a plus sign or a decimal comma.
Field read_unusual(std::string_view rest, char delimiter) {
  const std::size_t start = std::min(rest.find_first_not_of(' '), rest.size());
  const bool quoted = rest.substr(start).starts_with('"');
  const std::size_t from = quoted ? rest.find('"', start + 1) : start;
  const std::size_t length = std::min(rest.find(delimiter, from), rest.size());
  std::string text = assay::trim(rest.substr(0, length));
  if (quoted && text.size() > 1 && text.ends_with('"'))
    text = assay::trim(text.substr(1, text.size() - 2));
  const bool ambiguous = delimiter != ';' && assay::may_be_thousands(text);
  return {ambiguous ? std::nullopt : assay::TableStart::number(text), text, length};
}

std::string describe(const Field& field, std::size_t column, int bits) {
  const std::string name = "number " + std::to_string(column);
  if (field.text.empty()) return name + " is missing";
  return name + ", '" + assay::excerpt(field.text) + "', " +
         (field.number                          ? "is too large for float" + std::to_string(bits)
          : assay::may_be_thousands(field.text) ? "has a comma that may separate thousands"
                                                : "is not a number");
}

}  // namespace

char delimiter_of(std::string_view row) {
  for (const char delimiter : {';', '\t', '|', ','}) {
    if (row.find(delimiter) != std::string_view::npos) return delimiter;
  }
  return ' ';
}

template <class Real>
ParsedRow parse_row(std::string_view row, char delimiter, std::span<Real> values) {
  const auto in_range = [](double number) { return std::isfinite(static_cast<Real>(number)); };
  const char* const end = row.data() + row.size();
  std::size_t fields = 0;
  for (const char* next = row.data();; ++next) {
    while (next != end && *next == ' ') ++next;
    double number = 0;
    const auto [stop, error] = parse_double(next, end, number);
    if (error == std::errc() && (stop == end || *stop == delimiter) && in_range(number)) {
      next = stop;
    } else {
      const Field field = read_unusual({next, end}, delimiter);
      if (!field.number || !in_range(*field.number))
        return {fields, describe(field, fields + 1, 8 * sizeof(Real))};
      if (field.text.find(',') != std::string::npos && row.find('.') != std::string_view::npos) {
        return {fields,
                "this row has both '.' and ',' in its numbers, so one may separate thousands"};
      }
      number = *field.number;
      next += field.length;
    }
    if (fields < values.size()) values[fields] = static_cast<Real>(number);
    ++fields;
    if (next == end) return {fields, {}};
  }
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
