#include "cli/commands.hpp"
#include "cli/formats.hpp"
#include "results/archive.hpp"
#include "views/best.hpp"
#include "views/summary.hpp"

namespace assay::host {
namespace {

struct AllCases {
  const Results* results;

  View view() const { return summary_of(*results); }
  Sheet sheet() const { return sheet_of(results->cases); }
};

}  // namespace

int show_command(const ShowOptions& options) {
  const Results results = read_latest(options.file);
  if (options.best) {
    print_as(options.format, BestValues(results, *options.best));
  } else {
    print_as(options.format, AllCases{&results});
  }
  const bool has_totals = options.format == Format::table || options.format == Format::markdown;
  if (const std::string gap = incompleteness(results); !gap.empty() && !has_totals) {
    notice(options.file + " is " + gap);
  }
  return 0;
}

}  // namespace assay::host
