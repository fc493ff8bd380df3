// Finding a table in a CSV file whose delimiter, title rows and decimal mark are not known.
#pragma once

#include <assay/support/csv.hpp>

#include <array>
#include <cctype>

namespace assay {

// Calls read(text) with the file's decoded text, and puts the file and line before a CsvError.
template <class Read>
auto read_csv_file(const std::filesystem::path& path, Read read) {
  const std::string text = decode_text(read_bytes(path));
  try {
    if (text.find('\0') != std::string::npos)
      throw CsvError(1, "this is not text; export it as CSV");
    return read(std::string_view(text));
  } catch (const CsvError& error) {
    throw std::runtime_error(path.string() + ":" + std::to_string(error.line) + ": " +
                             error.what());
  }
}

// "# " starts a comment. '#' alone does not: that may be an id, or a spreadsheet's #N/A.
inline bool starts_comment(const std::string& first_field) {
  return first_field == "#" || first_field.starts_with("# ");
}

// The words of a column's header, in lower case and without a unit in brackets.
inline std::vector<std::string> header_words(const std::string& header) {
  std::vector<std::string> words(1);
  for (const unsigned char letter : header.substr(0, header.find_first_of("(["))) {
    if (std::isalnum(letter) != 0) {
      words.back() += static_cast<char>(std::tolower(letter));
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

// A guess at where a table begins, and how it is separated.
struct TableStart {
  std::string_view text;
  std::size_t line = 1;
  char delimiter = ',';

  // Empty if the first line is blank, or no row with this delimiter.
  std::vector<std::string> first_row() const {
    CsvRow row;
    try {
      if (CsvReader(text, delimiter).next(row) && row.line == 1) return row.fields;
    } catch (const CsvError&) {
      return {};  // With the wrong delimiter, quotes turn up in the wrong places.
    }
    return {};
  }

  // The first row, if it can be a header. Split at blanks, a title such as "Sites by x and y" has
  // the names too. But a header comes right before the data, and has as many fields.
  std::vector<std::string> header() const {
    std::vector<std::string> names = first_row();
    if (delimiter != ' ') return names;
    if (!names.empty() && names[0] == "#") names.erase(names.begin());  // NumPy's
    const std::size_t start = text.find_first_not_of('\n', text.find('\n'));
    if (start == std::string_view::npos) return {};
    const std::vector<std::string> next = TableStart{text.substr(start), 1, ' '}.first_row();
    if (next.size() != names.size() || std::none_of(next.begin(), next.end(), is_number)) return {};
    return names;
  }

  // The first row, if it is data: it has a number for a field, not just among the words of one.
  std::vector<std::string> data_row() const {
    std::vector<std::string> fields = first_row();
    if (fields.size() < (delimiter == ' ' ? 1 : 2) || starts_comment(fields[0])) return {};
    const auto end = delimiter == ' ' ? fields.begin() + 1 : fields.end();
    if (std::none_of(fields.begin(), end, is_number)) return {};
    return fields;
  }

  // Calls visit(row) for each row of the table, except its header and any repeat of it. `names` is
  // that header, or empty if there is none.
  template <class Visit>
  void each_row(const std::vector<std::string>& names, Visit visit) const {
    CsvReader reader(text, delimiter, line);
    CsvRow row;
    if (!names.empty()) reader.next(row);
    while (reader.next(row)) {
      if (row.fields != names) visit(row);
    }
  }

  // A number, perhaps with a degree sign.
  static std::optional<double> number(std::string_view field) {
    return parse_decimal(trim(replace_all(replace_all(field, "°", ""), "\u00A0", " ")));
  }
  static bool is_number(const std::string& field) { return number(field).has_value(); }
};

// Tries each of the first hundred lines with each delimiter, until accept(start) returns an
// optional that has a value.
template <class Accept>
auto find_table(std::string_view text, Accept accept) -> decltype(accept(TableStart{})) {
  for (std::size_t line = 1; line <= 100 && !text.empty(); ++line) {
    // The comma comes late because it can also be a decimal mark.
    for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
      if (auto found = accept(TableStart{text, line, delimiter})) return found;
    }
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  return {};
}

// Refuses a spreadsheet's row of totals. Its label alone could be a name, so its value must agree.
class TotalsGuard {
 public:
  // Give it the same column of every row. Throws CsvError.
  void note(const CsvRow& row, double value) {
    const auto is_labelled = [&] {
      const std::string label = replace_all(lower_case(row.fields[0]), ":", "");
      return label == "total" || label == "totals" || label == "grand total" || label == "sum";
    };
    if (++rows_ > 2 && std::abs(value - sum_) <= 1e-3 * std::abs(sum_) && is_labelled()) {
      throw CsvError(row.line, "this row holds the totals of those above; remove it");
    }
    sum_ += value;
  }

 private:
  std::size_t rows_ = 0;
  double sum_ = 0;
};

// "1,234" may be a decimal or a thousand.
inline bool may_be_thousands(const std::string& number) {
  const std::size_t first = number.find_first_of("0123456789,");
  const std::size_t comma = number.find(',');
  return comma != std::string::npos && comma > first && comma - first <= 3 &&
         number[first] != '0' && number.size() == comma + 4 &&
         number.find_first_not_of("0123456789,", first) == std::string::npos;
}

// Lets the file as a whole say which.
class DecimalMarks {
 public:
  explicit DecimalMarks(bool commas_are_decimal) : settled_(commas_are_decimal) {}

  void note(const std::string& number, std::size_t line) {
    const bool comma = number.find(',') != std::string::npos;
    has_point_ |= number.find('.') != std::string::npos;
    if (comma && first_comma_.empty()) first_comma_ = number, line_ = line;
    if (comma && !settled_) settled_ = !may_be_thousands(number);
  }

  // Call it after the last number. Throws CsvError.
  void check() const {
    if (first_comma_.empty() || (settled_ && !has_point_)) return;
    throw CsvError(line_, "the comma in '" + first_comma_ + "' may separate thousands" +
                              (has_point_ ? ", as other numbers have a '.'" : "") +
                              "; save with one decimal mark and no thousands separator");
  }

 private:
  bool settled_;
  bool has_point_ = false;
  std::string first_comma_;
  std::size_t line_ = 0;
};

}  // namespace assay
