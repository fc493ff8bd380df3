// A table for programs, as CSV or JSON. Numbers read back as the same bits.
#pragma once

#include "store/table.hpp"

namespace assay::host {

struct Field {
  std::string name;
  std::function<Value(std::size_t)> cell;  // Unset or NaN where there is nothing.
};

struct Sheet {
  std::size_t rows = 0;
  std::vector<Field> fields;
};

// It refers to the table.
Sheet sheet_of(const Table& table);

// Both write in pieces, since the whole can be large.
using TextSink = std::function<void(const std::string&)>;
void write_csv(const Sheet& sheet, const TextSink& sink);
void write_json(const Sheet& sheet, const TextSink& sink);

}  // namespace assay::host
