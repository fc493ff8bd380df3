// What `show` and `compare` share: reading the file that the user named, and --format.
#pragma once

#include "cli/commands.hpp"
#include "cli/sheet.hpp"
#include "cli/view.hpp"
#include "results/result_file.hpp"

namespace assay::host {

inline Results read_named_results(const std::string& file,
                                  const ColumnFilter& is_wanted = nullptr) {
  try {
    return read_results(file, is_wanted);
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
}

// Calls `view()` or `sheet()` of the content, whichever the format needs.
template <class Content>
void print_as(Format format, const Content& content) {
  switch (format) {
    case Format::table: return print(as_text(content.view()));
    case Format::markdown: return print(as_markdown(content.view()));
    case Format::csv: return write_csv(content.sheet(), print);
    case Format::json: return write_json(content.sheet(), print);
  }
}

}  // namespace assay::host
