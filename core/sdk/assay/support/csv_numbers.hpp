// Reading columns of real numbers, once csv_layout.hpp has found them.
#pragma once

#include <assay/support/csv_layout.hpp>

namespace assay {

struct NumberColumns {
  TableStart start;                  // At the header, or at the first row if there is none.
  std::vector<std::string> header;   // Empty if there is none: the table then has only `columns`.
  std::vector<std::size_t> columns;  // Which to read, from 0.
};

namespace detail {

// An id such as "# 12" still starts a row of data, unless blanks have cut it in two.
inline bool is_comment(const NumberColumns& table, const CsvRow& row) {
  if (!starts_comment(row.fields[0])) return false;
  if (table.start.delimiter == ' ' && row.fields[0] == "#") return true;
  const auto has_number = [&](std::size_t column) {
    return column < row.fields.size() && TableStart::is_number(row.fields[column]);
  };
  const bool has_id = std::ranges::count(table.columns, 0U) == 0;
  return !has_id || std::ranges::none_of(table.columns, has_number);
}

}  // namespace detail

// The numbers, row by row. `names` has what messages call each column. fault_of(index, number) says
// what is wrong with a number of columns[index], as in "is negative", or returns "". With
// `decimal_commas`, or between semicolons, "1,234" is a fraction. Throws CsvError.
template <class FaultOf>
std::vector<double> read_numbers(const NumberColumns& table, const std::vector<std::string>& names,
                                 FaultOf fault_of, bool decimal_commas = false) {
  const std::size_t most = table.header.empty() ? table.columns.size() : table.header.size();
  DecimalMarks marks(decimal_commas || table.start.delimiter == ';');
  TotalsGuard totals;
  std::vector<double> numbers;
  table.start.each_row(table.header, [&](const CsvRow& row) {
    if (detail::is_comment(table, row)) return;
    if (row.fields.size() > most) {
      throw CsvError(row.line, "this row has " + std::to_string(row.fields.size()) +
                                   " fields, not " + std::to_string(most) +
                                   "; is a separator inside a value?");
    }
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
      const std::size_t column = table.columns[index];
      const std::string field = column < row.fields.size() ? row.fields[column] : "";
      if (field.empty()) throw CsvError(row.line, names[index] + " is missing");
      const std::optional<double> number = TableStart::number(field);
      const std::string fault = number ? fault_of(index, *number) : "is not a number";
      if (!fault.empty())
        throw CsvError(row.line, names[index] + " '" + excerpt(field) + "' " + fault);
      marks.note(field, row.line);
      if (index == 0) totals.note(row, *number);
      numbers.push_back(*number);
    }
  });
  marks.check();
  return numbers;
}

}  // namespace assay
