// What tells one case in a result file from another.
#pragma once

#include "store/table.hpp"

namespace assay::host {

// The seed and the parameters.
bool is_setting(const Column& column);

bool varies(const Column& column);

// Whether the cell is what the file holds for a parameter without a value: 0, NaN or empty.
bool looks_unset(const Column& column, std::size_t row);

// Whether a 0 stands for no value. Older files do not say.
bool is_unset_integer(const Table& cases, const Column& column, std::size_t row);

// Whether two files have the same for a setting. A 0 differs from no value, if both files can tell.
bool is_same_setting(const Table& left, std::size_t left_row, const Table& right,
                     std::size_t right_row, const std::string& name);

// Bytes that are equal if the cells are. NaN equals NaN, and 2 equals 2.0.
std::string cell_key(const Column& column, std::size_t row);

// Whether a list with commas, as in `ignored` and `run_chosen`, has this name.
bool is_listed(std::string_view name, std::string_view list);

// Whether `run_chosen` names this parameter in no row.
bool is_never_chosen(const Table& cases, const Column& column);

// Keys that are equal for cases that agree in the named columns.
class RowKeys {
 public:
  RowKeys(const Table& cases, const Names& columns);

  std::string in_effect(std::size_t row) const { return key(row, nullptr); }

  // Without the parameters that the experiment left alone. A plugin fills those in, from other
  // parameters or from the machine, unless the case fails first.
  std::string as_chosen(std::size_t row) const { return key(row, &(*chosen_)[row]); }

 private:
  std::string key(std::size_t row, const std::string* chosen) const;

  std::vector<const Column*> columns_;
  const Texts* chosen_;
};

}  // namespace assay::host
