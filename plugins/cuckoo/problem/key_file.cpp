#include "problem/key_file.hpp"

#include "problem/key_text.hpp"

#include <assay/support/csv_layout.hpp>

#include <algorithm>
#include <optional>

namespace cuckoo {
namespace {

using assay::CsvError;
using assay::TableStart;
using Fields = std::vector<std::string>;

struct KeyColumn {
  TableStart start;
  Fields header;  // Empty if the table starts with data.
  std::size_t index = 0;
  std::size_t most_fields = 1;
};

// In lower case, and without the '#' that NumPy puts before a header.
std::string plain_name(const std::string& header) {
  std::string name = assay::trim(header.substr(header.starts_with('#') ? 1 : 0));
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter & 0xFF));
  return name;
}

// A bare number means that the data have begun, so a header further down would lose them.
std::optional<KeyColumn> named_column(std::string_view text, const std::string& name, bool hex) {
  bool too_late = false;
  return assay::find_table(text, [&](const TableStart& start) -> std::optional<KeyColumn> {
    const Fields header = start.header();
    const auto matches = [&](const std::string& field) { return plain_name(field) == name; };
    const auto place = std::find_if(header.begin(), header.end(), matches);
    if (place == header.end() || too_late) {
      too_late |= header.size() == 1 && parse_key(header[0], hex).fault == nullptr;
      return {};
    }
    if (std::any_of(place + 1, header.end(), matches)) {
      throw CsvError(start.line, "more than one column is named '" + name + "'");
    }
    return KeyColumn{start, header, static_cast<std::size_t>(place - header.begin()),
                     header.size()};
  });
}

// The first row that has a number in that column, or without one, anywhere. What is above it are
// titles and headers.
std::optional<KeyColumn> unnamed_column(std::string_view text, std::optional<std::size_t> index,
                                        const KeyFormat& format) {
  return assay::find_table(text, [&](const TableStart& start) -> std::optional<KeyColumn> {
    const Fields row = start.first_row();
    if (row.empty() || assay::starts_comment(row[0])) return {};
    const auto is_number = [&](const std::string& field) {
      const bool split_fully = start.delimiter == ' ' || row.size() > 1 ||
                               field.find_first_of(";|, ") == std::string::npos;
      return split_fully && meant_as_number(field, format.hex);
    };
    if (index) {
      const bool is_pandas_header = row.size() > 1 && row[0].empty() && row[1] == "0";
      const bool has_key = *index < row.size() && is_number(row[*index]);
      // Only numbers, and this delimiter: data whose key is missing.
      const bool lacks_key = *index >= row.size() &&
                             std::all_of(row.begin(), row.end(), is_number) &&
                             start.text.find(start.delimiter) < start.text.find('\n');
      if (is_pandas_header || !(has_key || lacks_key)) return {};
      return KeyColumn{start, {}, *index, SIZE_MAX};
    }
    const auto end = start.delimiter == ' ' ? row.begin() + 1 : row.end();
    if (std::none_of(row.begin(), end, is_number)) return {};
    if (row.size() == 1) return KeyColumn{start, {}};
    throw CsvError(start.line, "this row has " + std::to_string(row.size()) +
                                   " fields, and no column is named 'key'; give a name or a "
                                   "number as " +
                                   format.column_parameter);
  });
}

KeyColumn find_column(std::string_view text, const KeyFormat& format) {
  if (format.column.empty()) {
    const bool queries = format.column_parameter.starts_with("queries");
    const Fields names = queries ? Fields{"query", "queries", "key", "keys"}
                                 : Fields{"key", "keys", "query", "queries"};
    for (const std::string& name : names) {
      if (auto column = named_column(text, name, format.hex)) return *column;
    }
    if (auto column = unnamed_column(text, {}, format)) return *column;
    throw CsvError(1, "found no numbers");
  }
  const ParsedKey number = parse_key(format.column, false);
  const auto column = number.fault == nullptr && number.key > 0
                          ? unnamed_column(text, number.key - 1, format)
                          : named_column(text, plain_name(format.column), format.hex);
  if (!column) throw CsvError(1, "found no column '" + format.column + "' with numbers");
  return *column;
}

// For a message, so cut between characters.
std::string quoted_start(const std::string& field) {
  std::size_t length = std::min<std::size_t>(field.size(), 40);
  while (length > 0 && (field[length] & 0xC0) == 0x80) --length;
  return "'" + field.substr(0, length) + "' ";
}

std::vector<std::uint64_t> read_column(const KeyColumn& column, const KeyFormat& format) {
  std::vector<std::uint64_t> keys;
  column.start.each_row(column.header, [&](const assay::CsvRow& row) {
    const std::string field = column.index < row.fields.size() ? row.fields[column.index] : "";
    ParsedKey parsed = parse_key(field, format.hex);
    const bool blanks = column.start.delimiter == ' ';
    if (assay::starts_comment(row.fields[0]) && (parsed.fault != nullptr || blanks)) return;
    if (row.fields.size() > column.most_fields) {
      throw CsvError(row.line, "this row has " + std::to_string(row.fields.size()) +
                                   " fields, not " + std::to_string(column.most_fields) +
                                   "; is a separator inside a value?");
    }
    if (parsed.fault == nullptr && format.bits == 32 && parsed.key > UINT32_MAX) {
      parsed.fault = "does not fit in 32 bits; set key_bits to 64";
    }
    if (parsed.fault != nullptr) {
      throw CsvError(row.line, (field.empty() ? "the key " : quoted_start(field)) + parsed.fault);
    }
    keys.push_back(parsed.key);
  });
  if (keys.empty()) throw CsvError(column.start.line, "there are no keys below this header");
  return keys;
}

}  // namespace

std::vector<std::uint64_t> read_keys(const std::filesystem::path& path, const KeyFormat& format) {
  return assay::read_csv_file(
      path, [&](std::string_view text) { return read_column(find_column(text, format), format); });
}

}  // namespace cuckoo
