// --format, for `show` and `compare`.
#pragma once

#include "cli/commands.hpp"
#include "views/sheet.hpp"
#include "views/view.hpp"

namespace assay::host {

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
