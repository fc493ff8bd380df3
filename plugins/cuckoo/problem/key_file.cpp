#include "problem/key_file.hpp"

#include <assay/support/csv_layout.hpp>

namespace cuckoo {
namespace {

struct ParsedKey {
  std::uint64_t key = 0;
  const char* fault = nullptr;  // Why it is none, to follow the text in a message.
};

constexpr const char* not_whole = "is not a whole number";

ParsedKey from_digits(std::string_view digits, int base, const char* fault) {
  std::uint64_t key = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(end - digits.size(), end, key, base);
  if (stop != end || digits.empty()) return {0, fault};
  return {key, error == std::errc() ? nullptr : "does not fit in 64 bits"};
}

// "12.0" and "1.200000e+01", as pandas and NumPy write keys that have been through a double.
ParsedKey from_floating(const std::string& text) {
  static const std::regex form(R"((\d+)[.,]?(\d*)(?:[eE]\+?(\d{1,3}))?)");
  std::smatch parts;
  if (text.size() > 100 || !std::regex_match(text, parts, form)) return {0, not_whole};
  if (!parts[3].matched && parts.length(2) == 3)
    return {0, "may be a fraction, or have a separator of thousands; save it without"};
  const std::string digits = parts.str(1) + parts.str(2);
  const std::size_t length = parts.length(1) + (parts[3].matched ? std::stoul(parts[3]) : 0);
  if (digits.find_first_not_of('0', length) != std::string::npos) return {0, not_whole};
  const ParsedKey parsed = from_digits(digits.substr(0, length), 10, not_whole);
  if (length <= digits.size() && parsed.key >> 53 == 0) return parsed;
  return {0, "may have lost digits to rounding; save the keys as text"};
}

// With `hex`, digits are hexadecimal even without 0x.
ParsedKey parse_key(std::string text, bool hex) {
  if (text.empty()) return {0, "is missing"};
  if (text.starts_with('-') || text.starts_with("−")) return {0, "is negative; keys are unsigned"};
  if (text.starts_with('+') || text.starts_with('\'')) text.erase(0, 1);  // Excel's "text"
  const bool prefixed = text.starts_with("0x") || text.starts_with("0X");
  if (prefixed || hex) return from_digits(text.substr(prefixed ? 2 : 0), 16, "is not hexadecimal");
  if (const ParsedKey plain = from_digits(text, 10, not_whole); plain.fault != not_whole)
    return plain;
  if (from_digits(text, 16, not_whole).fault != not_whole)
    return {0, "is not a decimal number; if the keys are hexadecimal, set hex_keys"};
  static const auto is_grouped =
      assay::fits("[1-9]\\d{0,2}(,|'|’|_| |\u00A0|\u202F)\\d{3}(\\1\\d{3})*");
  if (!is_grouped(text)) return from_floating(text);
  std::erase_if(text, [](char letter) { return letter < '0' || letter > '9'; });
  return from_digits(text, 10, not_whole);
}

// A number, however wrong, cannot be a header.
bool is_meant_as_key(const std::string& field, bool hex) {
  static const auto looks_numeric = assay::fits(R"((−|[-+.'"=$(]*\d).*|[0-9a-f]{2,})");
  return assay::is_number_or_gap(field) || looks_numeric(assay::excerpt(field)) ||
         parse_key(field, hex).fault == nullptr;
}

assay::Columns find_keys(assay::CsvTable& table, const KeyFormat& format) {
  const ParsedKey number = parse_key(format.column, false);
  const auto place = number.key > 0 ? std::optional(number.key - 1) : std::nullopt;
  assay::Fields names{"key", "keys", "query", "queries"};
  if (format.column_parameter.starts_with("queries")) std::ranges::reverse(names);
  if (!format.column.empty()) names.assign(place ? 0 : 1, format.column);
  assay::Columns columns;
  for (const std::string& name : names) {
    if (columns = table.find_header({assay::named(name)}); !columns.empty()) return columns;
  }
  if (format.column.empty() || place)
    columns =
        table.find_data([&](auto& field) { return is_meant_as_key(field, format.hex); }, place);
  if (columns.empty()) {
    throw assay::TextError(1, (format.column.empty() ? "found no numbers"
                                                     : "found no column '" + format.column + "'") +
                                  " in the first 100 lines");
  }
  if (columns.size() > 1)
    table.fail("this table has " + std::to_string(columns.size()) +
               " columns, and no header names 'key'; give a name or a number as " +
               format.column_parameter);
  // A word with a digit, unless programs give columns that name.
  static const auto may_be_id = assay::fits(
      R"((?!((col|column|field|key)_?\d|[vx]1|u?int\d+|sha\d+|crc\d+)$)\S*[^0-9\s]\S*\d\S*)");
  if (const assay::Fields& header = table.header();
      columns[0] < header.size() && may_be_id(header[columns[0]])) {
    table.fail("'" + header[columns[0]] +
               "' is no number, but may be a key; if it is the header, give it as " +
               format.column_parameter);
  }
  return columns;
}

}  // namespace

std::vector<std::uint64_t> read_keys(const std::filesystem::path& path, const KeyFormat& format) {
  return assay::read_csv_file(path, [&](std::string_view text) {
    assay::CsvTable table(
        text, [&](auto& field) { return parse_key(field, format.hex).fault == nullptr; });
    std::vector<std::uint64_t> keys;
    table.each_row(find_keys(table, format), [&](std::size_t line, const assay::Fields& cells) {
      auto [key, fault] = parse_key(cells[0], format.hex);
      if (format.bits == 32 && key > UINT32_MAX)
        fault = "does not fit in 32 bits; set key_bits to 64";
      if (fault != nullptr)
        throw assay::TextError(
            line, (cells[0].empty() ? "the key " : "'" + assay::excerpt(cells[0]) + "' ") + fault);
      return static_cast<double>(keys.emplace_back(key));
    });
    if (keys.empty()) table.fail("there are no keys below this header");
    return keys;
  });
}

}  // namespace cuckoo
