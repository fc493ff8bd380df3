#include "problem/key_file.hpp"

#include "problem/key_column.hpp"
#include "problem/key_text.hpp"

namespace cuckoo {
namespace {

using assay::CsvError;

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
      throw CsvError(row.line, (field.empty() ? "the key " : "'" + assay::excerpt(field) + "' ") +
                                   parsed.fault);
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
