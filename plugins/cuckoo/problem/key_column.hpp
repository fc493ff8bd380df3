// Finding the keys among a file's titles, headers and columns.
#pragma once

#include "problem/key_file.hpp"

#include <assay/support/csv_layout.hpp>

namespace cuckoo {

struct KeyColumn {
  assay::TableStart start;
  std::vector<std::string> header;  // Empty if the table starts with data.
  std::size_t index = 0;
  std::size_t most_fields = 1;
};

// Throws assay::CsvError rather than pass over a line that may be data.
KeyColumn find_column(std::string_view text, const KeyFormat& format);

}  // namespace cuckoo
