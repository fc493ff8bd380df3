#include "problem/key_column.hpp"

#include "problem/key_text.hpp"

#include <algorithm>
#include <optional>

namespace cuckoo {
namespace {

using assay::TableStart;
using Fields = std::vector<std::string>;
using Found = std::optional<KeyColumn>;

// In lower case, and without the '#' that NumPy puts before a header.
std::string plain_name(const std::string& header) {
  return assay::lower_case(assay::trim(header.substr(header.starts_with('#') ? 1 : 0)));
}

bool is_key(const std::string& field, bool hex) {
  return parse_key(field, hex).fault == nullptr;
}

std::string_view first_line(const TableStart& start) {
  return start.text.substr(0, start.text.find('\n'));
}

// Empty for a comment too.
Fields row_at(const TableStart& start) {
  const Fields row = start.first_row();
  return row.empty() || assay::starts_comment(row[0]) ? Fields{} : row;
}

// Split at blanks, a title has numbers among its words, so only the first field counts.
template <class Test>
bool any_field(const TableStart& start, const Fields& row, Test test) {
  return !row.empty() &&
         (start.delimiter == ' ' ? test(row[0]) : std::any_of(row.begin(), row.end(), test));
}

// Data can hold the name too. A row is no header if it starts with a key, or if a row of its shape
// above it has one.
Found named_column(std::string_view text, const std::string& name, bool hex) {
  std::vector<std::pair<char, std::size_t>> data_above;  // Delimiters and numbers of fields.
  return assay::find_table(text, [&](const TableStart& start) -> Found {
    const Fields header = start.header();
    const auto matches = [&](const std::string& field) { return plain_name(field) == name; };
    const auto place = std::find_if(header.begin(), header.end(), matches);
    const bool too_late = std::any_of(data_above.begin(), data_above.end(), [&](auto shape) {
      return shape.second == 1 || start.delimiter == ' ' ||
             shape == std::pair(start.delimiter, header.size());
    });
    if (place == header.end() || too_late || is_key(header[0], false)) {
      const Fields row = row_at(start);
      if (any_field(start, row, [&](const std::string& field) { return is_key(field, hex); })) {
        data_above.emplace_back(start.delimiter, row.size());
      }
      return {};
    }
    if (std::any_of(place + 1, header.end(), matches)) {
      throw assay::CsvError(start.line, "more than one column is named '" + name + "'");
    }
    return KeyColumn{start, header, static_cast<std::size_t>(place - header.begin()),
                     header.size()};
  });
}

// The first row that is wide enough is the header, unless it has a number there.
Found numbered_column(std::string_view text, std::size_t index, bool hex) {
  const auto delimited = assay::find_table(text, [](const TableStart& start) {
    return start.delimiter != ' ' && row_at(start).size() > 1 ? std::optional(start.delimiter)
                                                              : std::nullopt;
  });
  return assay::find_table(text, [&](const TableStart& start) -> Found {
    const Fields row = row_at(start);
    if (start.delimiter != delimited.value_or(' ') || row.empty()) return {};
    if (row.size() <= index && !is_key(row[0], hex)) return {};
    const bool from_pandas = row.size() > 1 && row[0].empty() && row[1] == "0";
    const bool is_header = from_pandas || (row.size() > index && !row[index].empty() &&
                                           !meant_as_number(row[index], hex));
    const std::string_view line = first_line(start);
    const std::size_t empty_ones =
        delimited ? line.size() - 1 - line.find_last_not_of(*delimited) : 0;
    return KeyColumn{start, is_header ? row : Fields{}, index, row.size() + empty_ones};
  });
}

// It starts at the first number. What is above that are titles and a header.
Found only_column(std::string_view text, const KeyFormat& format) {
  return assay::find_table(text, [&](const TableStart& start) -> Found {
    const Fields row = row_at(start);
    const std::string_view line = first_line(start);
    if (row.empty() && line.starts_with('"') && line.rfind('"') == 0) return KeyColumn{start, {}};
    const auto is_number = [&](const std::string& field) {
      const bool split_fully = start.delimiter == ' ' || row.size() > 1 ||
                               field.find_first_of(";|, ") == std::string::npos;
      return split_fully && meant_as_number(field, format.hex);
    };
    if (!any_field(start, row, is_number)) return {};
    if (row.size() == 1) return KeyColumn{start, {}};
    throw assay::CsvError(
        start.line, "this row has " + std::to_string(row.size()) +
                        " fields, and no header above it names 'key'; give a name or a number as " +
                        format.column_parameter);
  });
}

}  // namespace

KeyColumn find_column(std::string_view text, const KeyFormat& format) {
  Found column;
  if (format.column.empty()) {
    Fields names{"key", "keys", "query", "queries"};
    if (format.column_parameter.starts_with("queries")) std::reverse(names.begin(), names.end());
    for (const std::string& name : names) {
      if (!column) column = named_column(text, name, format.hex);
    }
    if (!column) column = only_column(text, format);
  } else if (const ParsedKey number = parse_key(format.column, false);
             number.fault == nullptr && number.key > 0) {
    column = numbered_column(text, number.key - 1, format.hex);
  } else {
    column = named_column(text, plain_name(format.column), format.hex);
  }
  if (column) return *column;
  throw assay::CsvError(
      1, (format.column.empty() ? "found no numbers" : "found no column '" + format.column + "'") +
             " in the first 100 lines");
}

}  // namespace cuckoo
