// The commands that read result files.
#include "cli/commands.hpp"
#include "compare/searches.hpp"
#include "engine/merge.hpp"
#include "store/builder.hpp"
#include "views/best.hpp"
#include "views/comparison.hpp"
#include "views/kernels.hpp"
#include "views/summary.hpp"

namespace assay::host {
namespace {

// Calls whichever of the two the format needs.
void print_as(Format format, const std::function<View()>& view,
              const std::function<Sheet()>& sheet) {
  switch (format) {
    case Format::table: print(as_text(view())); break;
    case Format::markdown: print(as_markdown(view())); break;
    case Format::csv: write_csv(sheet(), print); break;
    case Format::json: write_json(sheet(), print); break;
  }
}

std::vector<std::size_t> rows_to_show(const Results& results, const ShowOptions& options) {
  if (options.best.empty()) return top_rows(results, options.top);
  std::vector<std::size_t> rows;
  for (RankedGroup& group : rank_cases(results, options.best).groups) {
    group.timed.resize(std::min(group.timed.size(), options.top));
    append(rows, group.timed);
  }
  return rows;
}

}  // namespace

int show_command(const ShowOptions& options) {
  const Results results = read_latest(options.file);
  if (options.kernels) {
    if (results.kernels.rows() == 0)
      fail("{} has no kernels; run a CUDA variant with --explain", options.file);
    print_as(
        options.format, [&] { return kernels_of(results); },
        [&] { return sheet_of(results.kernels); });
  } else if (options.top > 0) {
    const std::vector<std::size_t> rows = rows_to_show(results, options);
    const Table part = pick_rows(results.cases, rows);
    print_as(
        options.format, [&] { return summary_of(results, rows); }, [&] { return sheet_of(part); });
  } else if (!options.best.empty()) {
    const Ranking best = rank_cases(results, options.best);
    print_as(
        options.format, [&] { return view_of(results, best); },
        [&] { return sheet_of(results, best); });
  } else {
    print_as(
        options.format, [&] { return summary_of(results); },
        [&] { return sheet_of(results.cases); });
  }
  const bool has_totals = options.format == Format::table || options.format == Format::markdown;
  if (const std::string gap = incompleteness(results); !gap.empty() && !has_totals)
    notice(options.file + " is " + gap);
  return 0;
}

int compare_command(const CompareOptions& options) {
  const FileComparison comparison(options.old_file, options.new_file, options.threshold);
  const Names warnings = warnings_on(comparison);
  const auto view = [&] {
    View shown = view_of(comparison);
    if (options.format == Format::markdown)
      append(shown.remarks, warnings);  // It is pasted where stderr does not go.
    return shown;
  };
  print_as(options.format, view, [&] { return sheet_of(comparison); });
  std::fflush(stdout);  // So that the warnings stand below a long table; main checks for errors.
  for (const std::string& warning : warnings) notice(warning);
  if (!comparison.has_compared_any())
    fail("no case that is ok in the old file is in the new one, with the same inputs");
  const Results& latest = comparison.after.results;
  if (const std::string gap = incompleteness(latest); !gap.empty())
    fail("{} is {}; --resume runs the rest", options.new_file, gap);
  if (latest.attributes.number("shards") > 1 && comparison.has(Verdict::only_old))
    fail("{} is only a shard; merge it with the others first", options.new_file);
  return comparison.has(Verdict::slower) || comparison.has(Verdict::broken) ? exit_failure : 0;
}

int merge_command(Terminal& terminal, const MergeOptions& options) {
  std::signal(SIGXFSZ, SIG_IGN);
  allow_many_files();  // Each shard that has saved arrays stays open until they are copied.
  const MergeResult merged = merge_files(terminal.context(), options.parts, options.destination);
  print(format_summary(merged.results));
  print_line(fmt::format("Merged {} file{} into {}", options.parts.size(),
                         options.parts.size() > 1 ? "s" : "", merged.path.string()));
  std::fflush(stdout);
  for (const std::string& gap : merged.gaps) notice(gap);
  return merged.gaps.empty() ? 0 : exit_failure;
}

}  // namespace assay::host
