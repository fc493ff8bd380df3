#include "views/sheet.hpp"

#include <fmt/compile.h>

#include <array>
#include <cctype>
#include <cmath>

namespace assay::host {
namespace {

bool is_ascii_letter(unsigned char letter) {
  return std::isalpha(letter) != 0;
}

// Whether these lower-case letters can be part of a number, a time or a date.
bool fits_in_value(std::string_view word) {
  constexpr std::array<std::string_view, 6> marks{"e", "t", "a", "p", "am", "pm"};
  constexpr std::array<std::string_view, 12> months{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  const auto abbreviates = [&](std::string_view month) { return month.starts_with(word); };
  return contains(marks, word) || (word.size() >= 3 && std::ranges::any_of(months, abbreviates));
}

// Whether a spreadsheet would take this for a formula, or turn it into a value. Quotes stop
// neither.
bool is_at_risk(std::string_view raw) {
  const std::size_t start = raw.find_first_not_of(' ');
  if (start == std::string_view::npos) return false;
  if (contains(std::string_view("=+-@#'\t\r\n"), raw[start])) return true;
  const std::string text = lower_case(trim(raw));
  if (text == "true" || text == "false") return true;
  for (auto word = text.begin();
       (word = std::find_if(word, text.end(), is_ascii_letter)) != text.end();) {
    const auto end = std::find_if_not(word, text.end(), is_ascii_letter);
    if (!fits_in_value({word, end})) return false;
    word = end;
  }
  return text.find_first_of("0123456789") != std::string::npos;
}

void append_csv_text(std::string& line, const std::string& raw) {
  const std::string text = valid_utf8(raw);
  if (text.empty()) return;
  line += is_at_risk(text) ? "\"'" : "\"";
  for (const char letter : text) line.append(letter == '"' ? 2 : 1, letter);
  line += '"';
}

void append_json_text(std::string& line, const std::string& raw) {
  line += '"';
  for (const unsigned char byte : valid_utf8(raw)) {
    const bool ends_8_bit_control = line.back() == '\xC2' && byte < 0xA0;
    if (ends_8_bit_control) line.pop_back();
    if (byte < ' ' || byte == 0x7F || ends_8_bit_control ||
        byte == '<') {  // Safe in a <script> too.
      line += fmt::format("\\u{:04x}", byte);
      continue;
    }
    if (byte == '"' || byte == '\\') line += '\\';
    line += static_cast<char>(byte);
  }
  line += '"';
}

// The shortest digits that read back exactly. A whole real keeps a point, so it stays a real.
void append_number(std::string& line, const Value& value) {
  std::array<char, 32> digits{};
  const double* real = std::get_if<double>(&value);
  const char* end = real != nullptr ? fmt::format_to(digits.data(), FMT_COMPILE("{}"), *real)
                                    : fmt::format_to(digits.data(), FMT_COMPILE("{}"),
                                                     std::get<std::int64_t>(value));
  const std::string_view text(digits.data(), end);
  line += text;
  if (real != nullptr && text.find_first_of(".en") == std::string_view::npos) line += ".0";
}

bool is_blank(const Value& value) {
  const double* real = std::get_if<double>(&value);
  return !is_set(value) || (real != nullptr && std::isnan(*real));
}

}  // namespace

Sheet sheet_of(const Table& table) {
  Sheet sheet{table.rows(), {}};
  for (const Column& column : table.columns)
    sheet.fields.push_back({column.name, [&column](std::size_t row) { return column.at(row); }});
  return sheet;
}

void write_csv(const Sheet& sheet, const TextSink& sink) {
  std::string line;
  for (const Field& field : sheet.fields) {
    if (is_identifier(field.name))
      line += field.name;
    else
      append_csv_text(line, field.name);
    line += &field == &sheet.fields.back() ? '\n' : ',';
  }
  sink(line);
  for (std::size_t row = 0; row < sheet.rows; ++row) {
    line.clear();
    for (const Field& field : sheet.fields) {
      const Value value = field.cell(row);
      if (const auto* text = std::get_if<std::string>(&value))
        append_csv_text(line, *text);
      else if (!is_blank(value))
        append_number(line, value);
      line += &field == &sheet.fields.back() ? '\n' : ',';
    }
    sink(line);
  }
}

void write_json(const Sheet& sheet, const TextSink& sink) {
  Names keys;
  for (const Field& field : sheet.fields) {
    std::string key = keys.empty() ? "{" : ", ";
    append_json_text(key, field.name);
    keys.push_back(key + ": ");
  }
  sink("[");
  std::string line;
  for (std::size_t row = 0; row < sheet.rows; ++row) {
    line = row == 0 ? "\n" : ",\n";
    for (std::size_t index = 0; index < keys.size(); ++index) {
      line += keys[index];
      const Value value = sheet.fields[index].cell(row);
      const double* real = std::get_if<double>(&value);
      if (const auto* text = std::get_if<std::string>(&value))
        append_json_text(line, *text);
      else if (is_blank(value) || (real != nullptr && std::isinf(*real)))
        line += "null";
      else
        append_number(line, value);
    }
    line += '}';
    sink(line);
  }
  sink("\n]\n");
}

}  // namespace assay::host
