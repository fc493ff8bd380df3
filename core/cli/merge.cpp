// Joins the shards of a sweep into one result file.
#include "cli/commands.hpp"
#include "common/system.hpp"
#include "results/archive.hpp"
#include "schedule/identity.hpp"
#include "views/summary.hpp"

#include <sys/resource.h>

#include <csignal>

namespace assay::host {
namespace {

// "0, 2 to 5"
std::string listed_in_runs(const Integers& numbers) {
  Names runs;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    runs.push_back(std::to_string(numbers[first]) +
                   (last > first ? " to " + std::to_string(numbers[last]) : ""));
  }
  return join(runs);
}

class Merger {
 public:
  void add(const std::string& file) {
    Archive part = Archive::open(file);
    const Attributes& own = part.attributes;
    if (!own.contains("plan")) {
      fail<UsageError>("{} is no shard: an older runner wrote it, without noting what it ran",
                       file);
    }
    if (shards_.empty()) first_file_ = file, first_ = own;
    refuse_if_foreign(file, own);
    const auto index = attribute<std::int64_t>(own, "shard");
    if (shards_.contains(index)) {
      fail<UsageError>("shard {} is repeated: in {} and in {}", shard_text(own),
                       shards_.at(index).file, file);
    }
    if (const Names changes = binary_changes(first_, own); !changes.empty()) {
      notice(fmt::format("warning: from {} to {}, {}", first_file_, file, join(changes, "; ")));
    }
    shards_.emplace(index, Part{file, std::move(part)});
  }

  // What is missing, in words.
  Names gaps() const {
    Names gaps;
    Integers absent;
    const auto count = attribute<std::int64_t>(first_, "shards");
    for (std::int64_t index = 0; index < count; ++index) {
      if (!shards_.contains(index)) absent.push_back(index);
    }
    if (!absent.empty()) {
      gaps.push_back(fmt::format("of the {} shards, {} {} missing", count, listed_in_runs(absent),
                                 absent.size() > 1 ? "are" : "is"));
    }
    for (const auto& [index, part] : shards_) {
      const auto planned = attribute<std::int64_t>(part.archive.attributes, "planned_cases");
      if (std::cmp_greater_equal(part.archive.ledger().size(), planned)) continue;
      gaps.push_back(fmt::format("shard {}, {}, has only {} of its {} cases", index, part.file,
                                 part.archive.ledger().size(), planned));
    }
    return gaps;
  }

  // Whether the file is an earlier merge of some of these very shards, which loses nothing if it
  // is replaced.
  bool supersedes(const std::filesystem::path& path) const {
    try {
      const auto earlier = attribute<std::string>(read_file_attributes(path), "merged");
      const Names ours = sweep_ids();
      const auto is_known = [&](const std::string& id) { return contains(ours, id); };
      const auto is_kept = [&](std::int64_t number) {
        return std::ranges::any_of(
            shards_, [&](auto& shard) { return shard.second.archive.ledger().has(number); });
      };
      return std::ranges::all_of(split(earlier, ' '), is_known) &&
             std::ranges::all_of(read_results(path).cases.get<Integers>("case"), is_kept);
    } catch (const std::runtime_error&) {
      return false;
    }
  }

  Archive take() {
    Archive whole;
    Attributes& attributes = whole.attributes = shards_.begin()->second.archive.attributes;
    attributes["merged"] = join(sweep_ids(), " ");
    attributes["inputs"] = manifest_text(inputs_);
    attributes["planned_cases"] = attribute<std::int64_t>(first_, "sweep_cases");
    attributes["shard"] = std::int64_t{0};
    attributes["shards"] = std::int64_t{1};
    for (auto& [index, part] : shards_) {
      attributes["started"] = std::min(attribute<std::string>(attributes, "started"),
                                       attribute<std::string>(part.archive.attributes, "started"));
      const std::size_t expected = whole.ledger().size() + part.archive.ledger().size();
      whole.add(std::move(part.archive));
      if (whole.ledger().size() < expected)
        fail<UsageError>("{} repeats another shard's cases", part.file);
    }
    return whole;
  }

 private:
  struct Part {
    std::string file;
    Archive archive;
  };

  Names sweep_ids() const {
    Names ids;
    for (const auto& [index, part] : shards_) {
      ids.push_back(std::to_string(attribute<std::int64_t>(part.archive.attributes, "sweep_id")));
    }
    return ids;
  }

  void refuse_if_foreign(const std::string& file, const Attributes& own) {
    Names changes = plan_changes(first_, own);
    if (changes.empty() && own.contains("merged") != first_.contains("merged")) {
      fail<UsageError>("{} is itself a merge; name the shards that it was made from",
                       own.contains("merged") ? file : first_file_);
    }
    if (attribute<std::int64_t>(own, "shards") != attribute<std::int64_t>(first_, "shards")) {
      changes.push_back(
          fmt::format("the shard was {}, is {}", shard_text(first_), shard_text(own)));
    }
    for (const auto& [name, checksum] : read_manifest(own, "inputs")) {
      if (inputs_.try_emplace(name, checksum).first->second == checksum) continue;
      changes.push_back(fmt::format("the input file {} differs", name));
    }
    if (changes.empty()) return;
    fail<UsageError>("{} is foreign, from another sweep than {}: {}", file, first_file_,
                     join(changes, "; "));
  }

  std::string first_file_;
  Attributes first_;
  Manifest inputs_;
  std::map<std::int64_t, Part> shards_;
};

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
  for (const std::string& file : options.parts) {
    if (is_same_file(file, destination.path)) {
      fail<UsageError>("-o names {}, which is one of the parts", file);
    }
    merger.add(file);
  }
  destination.force = destination.force || merger.supersedes(destination.path);
  check_destination(destination);
  const Names gaps = merger.gaps();
  Archive whole = merger.take();
  const Claim claim = claim_destination(destination);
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
