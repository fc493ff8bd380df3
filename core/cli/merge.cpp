// Joins the shards of a sweep into one result file.
#include "cli/commands.hpp"
#include "common/system.hpp"
#include "schedule/merger.hpp"
#include "views/summary.hpp"

#include <sys/resource.h>

#include <csignal>

namespace assay::host {
namespace {

// Each shard that has saved arrays stays open until they are copied.
void allow_many_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

int merge_command(const MergeOptions& options) {
  std::signal(SIGXFSZ, SIG_IGN);
  allow_many_files();
  Destination destination = options.destination;
  Merger merger;
  auto closed = std::filesystem::perms::none;
  for (const std::string& file : options.parts) {
    Archive part = Archive::open(file);
    if (is_same_file(file, destination.path) && !is_merge(part)) {
      fail<UsageError>("-o names {}, which is one of the parts", file);
    }
    closed |= closed_permissions(file);
    merger.add(file, std::move(part));
  }
  destination.force = destination.force || merger.supersedes(destination.path);
  check_destination(destination);
  const Names gaps = merger.gaps();
  Archive whole = merger.take();
  close_new_files(closed);
  const Claim claim = claim_destination(destination);
  std::error_code absent;
  std::filesystem::permissions(claim.path, closed, std::filesystem::perm_options::remove, absent);
  whole.publish(claim.path);
  claim.journal->clear();

  print(format_summary(read_results(claim.path)));
  print_line(fmt::format("Merged {} file{} into {}", options.parts.size(),
                         options.parts.size() > 1 ? "s" : "", claim.path.string()));
  std::fflush(stdout);
  for (const std::string& gap : gaps) notice(gap);
  return gaps.empty() ? 0 : exit_failure;
}

}  // namespace assay::host
