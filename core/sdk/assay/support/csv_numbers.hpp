// Reading a table's columns of real numbers.
#pragma once

#include <assay/support/csv_layout.hpp>

namespace assay {

// "1,234" may be a decimal or a thousand. This lets the numbers around it say which.
class DecimalMarks {
 public:
  explicit DecimalMarks(bool commas_are_decimal) : is_settled_(commas_are_decimal) {}

  void note(const std::string& number, std::size_t line) {
    static const FieldTest may_be_thousands = fits("[^0-9]*[1-9][0-9]{0,2},[0-9]{3}");
    has_point_ |= number.find('.') != std::string::npos;
    if (number.find(',') == std::string::npos) return;
    if (first_comma_.empty()) first_comma_ = number, line_ = line;
    is_settled_ = is_settled_ || !may_be_thousands(number);
  }

  // Call it after the last number. Throws TextError.
  void check() const {
    if (first_comma_.empty() || (is_settled_ && !has_point_)) return;
    throw TextError(line_, "the comma in '" + excerpt(first_comma_) + "' may separate thousands" +
                               (has_point_ ? ", as other numbers have a '.'" : "") +
                               "; save with one decimal mark and no thousands separator");
  }

 private:
  bool is_settled_;
  bool has_point_ = false;
  std::string first_comma_;
  std::size_t line_ = 0;
};

// `name` is what messages call the cell. fault_of(number) says what is wrong with its number, as
// in "is negative", or returns "". Throws TextError.
template <class FaultOf>
double read_number(const std::string& cell, std::size_t line, const std::string& name,
                   DecimalMarks& marks, FaultOf fault_of) {
  if (cell.empty()) throw TextError(line, name + " is missing");
  const std::optional<double> number = parse_decimal(cell);
  const std::string fault = number ? fault_of(*number) : "is not a number";
  if (!fault.empty()) throw TextError(line, name + " '" + excerpt(cell) + "' " + fault);
  marks.note(cell, line);
  return *number;
}

// The numbers of these columns, row by row. fault_of also gets the index into `columns`. With
// `decimal_commas`, or between semicolons, "1,234" is a fraction.
template <class FaultOf>
std::vector<double> read_numbers(const CsvTable& table, const Columns& columns, const Fields& names,
                                 FaultOf fault_of, bool decimal_commas = false) {
  DecimalMarks marks(decimal_commas || table.delimiter() == ';');
  std::vector<double> numbers;
  table.each_row(columns, [&](std::size_t line, const Fields& cells) {
    for (std::size_t index = 0; index < cells.size(); ++index) {
      numbers.push_back(read_number(cells[index], line, names[index], marks,
                                    [&](double number) { return fault_of(index, number); }));
    }
    return numbers[numbers.size() - cells.size()];
  });
  marks.check();
  return numbers;
}

}  // namespace assay
