// The rows and numbers of a CSV file.
#pragma once

#include <assay/support/text.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <vector>

namespace assay {

using Fields = std::vector<std::string>;

inline void require_text(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    throw TextError(1,
                    "this is not text, or is UTF-16 without a byte order mark; export it as CSV");
}

inline std::runtime_error in_file(const std::filesystem::path& path, const TextError& error) {
  return std::runtime_error(path.string() + ":" + std::to_string(error.line) + ": " + error.what());
}

// Calls read(text) with the file's decoded text, and puts the file and line before a TextError.
template <class Read>
auto read_csv_file(const std::filesystem::path& path, Read read) {
  try {
    const std::string text = decode_text(read_bytes(path));
    require_text(text);
    return read(std::string_view(text));
  } catch (const TextError& error) {
    throw in_file(path, error);
  }
}

// ' ' stands for any run of blanks. The comma comes last because it can also be a decimal mark.
inline char delimiter_of(std::string_view line) {
  constexpr std::string_view delimiters = ";\t|,";
  std::size_t first = delimiters.size();
  bool is_quoted = false;
  for (const char letter : trim(line)) {
    is_quoted = is_quoted != (letter == '"');
    if (!is_quoted) first = std::min(first, delimiters.find(letter));
  }
  return first < delimiters.size() ? delimiters[first] : ' ';
}

// "# " starts a comment. '#' alone does not: that may be an id, or a spreadsheet's #N/A.
inline bool starts_comment(std::string_view text) {
  return text == "#" || text.starts_with("# ");
}

struct CsvRow {
  std::size_t line = 0;   // Where it starts.
  Fields fields;          // Unquoted and trimmed, without empty ones at the end.
  std::size_t width = 0;  // With those.
};

// Reads rows from decoded text, which must outlive it.
class CsvReader {
 public:
  CsvReader(std::string_view text, char delimiter, std::size_t first_line = 1)
      : rest_(text), delimiter_(delimiter), line_(first_line) {}

  // Passes over rows with nothing in them. False at the end. Throws TextError.
  bool next(CsvRow& row) {
    row.fields.clear();
    while (row.fields.empty() && !rest_.empty()) {
      row.line = line_;
      do row.fields.push_back(field());
      while (!rest_.empty() && take(1) != "\n");
      row.width = row.fields.size();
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
      if (take(1).empty()) throw TextError(opened, "a quote is never closed");
      doubled = rest_.starts_with('"');
      if (doubled) text += '"';
    }
    if (!up_to_delimiter().empty())
      throw TextError(opened, "a quoted field has text after its end");
    return trim(text);
  }

  std::string_view rest_;
  char delimiter_;
  std::size_t line_;
};

// A finite number, perhaps with a degree sign. Whether a comma can be its decimal mark is for
// DecimalMarks to say.
inline std::optional<double> parse_decimal(std::string_view field) {
  std::string text =
      trim(replace_all(replace_all(replace_all(field, "−", "-"), "°", ""), "\u00A0", " "));
  std::replace(text.begin(), text.end(), ',', '.');
  const char* begin = text.data() + (text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  const char* end = text.data() + text.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(begin, end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return {};
  return value;
}

inline bool is_number(const std::string& field) {
  return parse_decimal(field).has_value();
}

}  // namespace assay
