#pragma once

#include <assay/support/text.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

struct CsvError : std::runtime_error {
  CsvError(std::size_t line, const std::string& cause) : std::runtime_error(cause), line(line) {}
  std::size_t line;
};

struct CsvRow {
  std::size_t line = 0;             // Where it starts.
  std::vector<std::string> fields;  // Unquoted and trimmed, without empty ones at the end.
};

// Reads rows from decoded text, which must outlive it. A delimiter of ' ' means any run of blanks.
class CsvReader {
 public:
  CsvReader(std::string_view text, char delimiter, std::size_t first_line = 1)
      : rest_(text), delimiter_(delimiter), line_(first_line) {}

  // Passes over rows with nothing in them. False at the end. Throws CsvError.
  bool next(CsvRow& row) {
    row.fields.clear();
    while (row.fields.empty() && !rest_.empty()) {
      row.line = line_;
      for (bool more = true; more;) {
        row.fields.push_back(field());
        more = !rest_.empty() && rest_[0] != '\n';
        take(1);
      }
      while (!row.fields.empty() && row.fields.back().empty()) row.fields.pop_back();
    }
    return !row.fields.empty();
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    line_ += std::count(taken.begin(), taken.end(), '\n');
    return taken;
  }

  std::string up_to_delimiter() {
    const char ends[] = {'\n', delimiter_, delimiter_ == ' ' ? '\t' : delimiter_};
    return trim(take(rest_.find_first_of(std::string_view(ends, sizeof ends))));
  }

  std::string field() {
    take(rest_.find_first_not_of(delimiter_ == '\t' ? " " : " \t"));
    if (!rest_.starts_with('"')) return up_to_delimiter();
    const std::size_t opened = line_;
    std::string text;
    for (bool doubled = true; doubled;) {
      take(1);
      text += take(rest_.find('"'));
      if (take(1).empty()) throw CsvError(opened, "a quote is never closed");
      doubled = rest_.starts_with('"');
      if (doubled) text += '"';
    }
    if (!up_to_delimiter().empty()) throw CsvError(opened, "a quoted field has text after its end");
    return trim(text);
  }

  std::string_view rest_;
  char delimiter_;
  std::size_t line_;
};

// A finite number whose decimal mark is '.' or ','. Whether a comma can be one is for the caller.
inline std::optional<double> parse_decimal(std::string_view field) {
  std::string text = replace_all(field, "−", "-");
  std::replace(text.begin(), text.end(), ',', '.');
  const char* begin = text.data() + (text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  const char* end = text.data() + text.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(begin, end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return {};
  return value;
}

}  // namespace assay
