// Finding the table in a CSV file, and reading its rows of data.
#pragma once

#include <assay/detail/csv_labels.hpp>

#include <numeric>

namespace assay {

using Columns = std::vector<std::size_t>;  // From 0.

// A table starts within the first hundred lines of a text, which must outlive it. Rather than pass
// over a line that may be data, these calls throw TextError.
class CsvTable {
 public:
  // `is_value` accepts the cells that are to be read.
  explicit CsvTable(std::string_view text, FieldTest is_value = is_number)
      : is_value_(std::move(is_value)) {
    for (; lines_.size() < 100 && !text.empty(); text.remove_prefix(line(lines_.size()).size()))
      lines_.push_back(text);
  }

  // Takes the first row that has all these names as the header. Empty if there is none.
  Columns find_header(const std::vector<FieldTest>& names) {
    for (line_ = 1; line_ <= lines_.size(); ++line_) {
      for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
        if (!take_header(delimiter) || !has(names)) continue;
        Columns columns = columns_of(names);
        // With the wrong delimiter, one field has all the names.
        if (std::ranges::adjacent_find(columns) != columns.end()) continue;
        if (is_number(header_[0]) && std::ranges::count(columns, 0U) == 0) continue;
        for (std::size_t above = 1; above < line_; ++above) {
          const Fields row = row_at(above, delimiter_).fields;
          if (!is_blank(row) && std::ranges::all_of(cells_of(row, columns), is_value_))
            throw TextError(above,
                            "this is data, but the header is on line " + std::to_string(line_));
        }
        return columns;
      }
    }
    return {};
  }

  // For columns that are known by their place. The data starts at the first field that `is_data`
  // accepts, and a row of that shape above is the header. Returns `column`, or else all of them;
  // nothing if there is no data.
  Columns find_data(const FieldTest& is_data, std::optional<std::size_t> column = {}) {
    const CsvRow first = first_data_row(is_data, column);
    Columns columns(first.fields.size());
    if (columns.empty()) return {};
    std::iota(columns.begin(), columns.end(), 0);
    line_ = first.line;
    width_ = column ? first.width : columns.size();
    if (delimiter_ == ' ' && columns.size() == 1) delimiter_ = '\t';  // "1 234" is one field.
    take_header_above(columns.size(), column);

    // pandas numbers the columns that have no names, and leaves its index without one.
    const std::size_t index = first.fields[0].empty() ? 1 : 0;
    const auto is_numbered = [&](std::size_t at) {
      return at < index || first.fields[at] == std::to_string(at - index);
    };
    if (header_.empty() && columns.size() > 1 && std::ranges::all_of(columns, is_numbered)) {
      if (index == 0)
        fail(
            "this row may be pandas' header or data; if it is the header, remove it, and if not, "
            "write its 0 as 0.0");
      header_ = first.fields;
      columns.erase(columns.begin());
    }
    return column ? Columns{*column} : columns;
  }

  const Fields& header() const { return header_; }  // Empty if there is none.
  char delimiter() const { return delimiter_; }
  bool has(const std::vector<FieldTest>& names) const {
    return std::ranges::all_of(names,
                               [&](auto& name) { return std::ranges::any_of(header_, name); });
  }
  // The header must have them.
  Columns columns_of(const std::vector<FieldTest>& names) const {
    Columns columns;
    for (const FieldTest& name : names) {
      const auto found = std::ranges::find_if(header_, name);
      const auto twin = std::find_if(found + 1, header_.end(), name);
      if (twin != header_.end())
        fail("more than one column could be meant: '" + excerpt(*found) + "' or '" +
             excerpt(*twin) + "'" + how_to_choose);
      columns.push_back(found - header_.begin());
    }
    return columns;
  }
  // Blames the table's first row.
  [[noreturn]] void fail(const std::string& cause) const { throw TextError(line_, cause); }

  // Calls read(line, cells) for each row of data. It returns the value of the first cell.
  template <class Read>
  void each_row(const Columns& columns, Read read) const {
    CsvReader reader(lines_[line_ - 1], delimiter_, line_);
    CsvRow row;
    TotalsGuard totals;
    for (bool is_header = !header_.empty() && reader.next(row); reader.next(row);) {
      const Fields cells = cells_of(row.fields, columns);
      // An id such as "# 12" still starts a row of data, unless blanks have cut it in two.
      const bool has_id = delimiter_ != ' ' && std::ranges::count(columns, 0U) == 0;
      if (is_blank(row.fields) && !(has_id && std::ranges::any_of(cells, is_value_))) continue;
      const bool is_under_header = std::exchange(is_header, row.fields == header_);
      if (is_header || (is_under_header && are_units(row.fields, cells))) continue;
      if (row.fields.size() > width_) {
        throw TextError(row.line, "this row has " + std::to_string(row.fields.size()) +
                                      " fields, not " + std::to_string(width_) +
                                      "; is a separator inside a value?");
      }
      const double value = read(row.line, cells);
      for (const std::size_t column : columns) row.fields.at(column).clear();
      totals.add(row, value);
    }
    totals.finish();
  }

  std::string how_to_choose;  // Ends the message about columns of like names.

 private:
  static bool is_blank(const Fields& row) { return row.empty() || starts_comment(row[0]); }
  static Fields cells_of(const Fields& row, const Columns& columns) {
    Fields cells;
    for (const std::size_t at : columns) cells.push_back(at < row.size() ? row[at] : "");
    return cells;
  }

  std::string_view line(std::size_t number) const {  // With its end.
    const std::string_view rest = lines_[number - 1];
    return rest.substr(0, std::min(rest.find('\n'), rest.size()) + 1);
  }

  CsvRow row_at(std::size_t number, char delimiter) const {
    CsvRow row;
    try {
      CsvReader(lines_[number - 1], delimiter, number).next(row);
    } catch (const TextError&) {  // With the wrong delimiter, quotes turn up in the wrong places.
      CsvReader(replace_all(line(number), "\"", ""), delimiter, number).next(row);
    }
    return row.line == number ? row : CsvRow{};
  }

  bool take_header(char delimiter) {
    delimiter_ = delimiter;
    header_ = row_at(line_, delimiter).fields;
    const bool is_comment = !header_.empty() && starts_comment(header_[0]);  // As NumPy writes it.
    if (is_comment) header_[0] = trim(header_[0].substr(1));
    if (is_comment && delimiter == ' ' && header_[0].empty()) header_.erase(header_.begin());
    width_ = header_.size();
    if (delimiter != ' ') return true;
    // Split at blanks, a title such as "Sites by x and y" has the names too. But a header comes
    // right before the data, and has as many fields.
    for (std::size_t below = line_ + 1; below <= lines_.size(); ++below) {
      if (is_comment) delimiter_ = delimiter_of(line(below));
      const Fields row = row_at(below, delimiter_).fields;
      if (is_blank(row) || are_units(row, row)) continue;
      return delimiter_of(line(line_)) == ' ' && row.size() == width_ &&
             std::ranges::any_of(row, is_value_);
    }
    return false;
  }

  CsvRow first_data_row(const FieldTest& is_data, std::optional<std::size_t> column) {
    bool has_only_blanks = true;
    for (std::size_t number = 1; number <= lines_.size(); ++number)
      has_only_blanks &= delimiter_of(line(number)) == ' ' || starts_comment(line(number));
    for (std::size_t number = 1; number <= lines_.size(); ++number) {
      delimiter_ = delimiter_of(line(number));
      CsvRow row = row_at(number, delimiter_);
      if (is_blank(row.fields)) continue;
      Fields tried = column ? cells_of(row.fields, {*column}) : row.fields;
      // A title has numbers among its words.
      if (delimiter_ == ' ' && !(column && has_only_blanks)) tried = {row.fields[0]};
      if (is_value_(row.fields[0]) || std::ranges::any_of(tried, is_data)) return row;
    }
    return {};
  }

  // For one `column` it is the topmost such row, so that words above its first value are refused.
  void take_header_above(std::size_t width, std::optional<std::size_t> column) {
    header_.clear();
    for (std::size_t above = line_; --above > 0;) {
      const CsvRow row = row_at(above, delimiter_);
      if (row.fields.empty() && (width == 1 || !header_.empty())) return;
      const bool is_next = column && header_.empty() && above + 1 == line_;
      const std::size_t least = is_next ? std::min(width, column.value_or(width) + 1) : width;
      if (is_blank(row.fields) ||
          (delimiter_ == ' ' ? row.fields.size() != width : row.fields.size() < least))
        continue;
      header_ = row.fields;
      line_ = above;
      if (!column || width == 1) return;
      width_ = row.width;
    }
  }

  FieldTest is_value_;
  std::vector<std::string_view> lines_;  // Each with all the text that follows it.
  std::size_t line_ = 1;                 // Of the header, or else of the first row.
  char delimiter_ = ',';
  Fields header_;
  std::size_t width_ = 0;
};

// For a name that the user gives.
inline FieldTest named(const std::string& name) {
  const auto plain = [](const std::string& text) {
    return lower_case(trim(text.substr(text.starts_with('#') ? 1 : 0)));
  };
  return [=](const std::string& field) { return plain(field) == plain(name); };
}

}  // namespace assay
