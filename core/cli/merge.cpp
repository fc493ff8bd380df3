// Joins the shards of a sweep into one result file.
#include "cli/commands.hpp"
#include "common/system.hpp"
#include "results/archive.hpp"
#include "schedule/identity.hpp"
#include "views/summary.hpp"

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <deque>
#include <set>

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

// A shard, a merge of shards, or a file in which the whole sweep was run or resumed.
struct Part {
  std::string file;
  Archive archive;

  std::int64_t number(const char* name) const {
    return attribute<std::int64_t>(archive.attributes, name);
  }
  bool is_shard() const { return number("shards") > 1; }
  // If so, it has nothing but what its parts had.
  bool is_merge() const { return archive.attributes.contains("merged"); }
  Names sweep_ids() const {
    return is_merge() ? split(attribute<std::string>(archive.attributes, "merged"), ' ')
                      : Names{std::to_string(number("sweep_id"))};
  }
  // Shards may have gone on since they were merged, and a merge may have been resumed.
  auto lateness() const { return std::pair(is_merge() ? 0 : is_shard() ? 1 : 2, number("shard")); }
};

class Merger {
 public:
  void add(Part part) {
    const Attributes& own = part.archive.attributes;
    if (!own.contains("plan")) {
      fail<UsageError>("{} is no shard: an older runner wrote it, without noting what it ran",
                       part.file);
    }
    if (parts_.empty()) first_file_ = part.file, first_ = own;
    refuse_if_foreign(part);
    const auto same = std::ranges::find(parts_, part.lateness(), &Part::lateness);
    if (same != parts_.end() && !part.is_merge()) {
      fail<UsageError>("shard {} is repeated: in {} and in {}", shard_text(own), same->file,
                       part.file);
    }
    if (const Names changes = binary_changes(first_, own); !changes.empty()) {
      notice(
          fmt::format("warning: from {} to {}, {}", first_file_, part.file, join(changes, "; ")));
    }
    const auto place = std::ranges::upper_bound(parts_, part.lateness(), {}, &Part::lateness);
    parts_.insert(place, std::move(part));
  }

  // What is missing, in words.
  Names gaps() const {
    if (std::ranges::all_of(parts_, &Part::is_shard)) return gaps_in_shards();
    std::set<std::int64_t> cases;
    for (const Part& part : parts_) {
      for (const std::int64_t number : part.archive.ledger().numbers()) cases.insert(number);
    }
    const auto planned = attribute<std::int64_t>(first_, "sweep_cases");
    if (std::ssize(cases) >= planned) return {};
    return {fmt::format("the parts have only {} of the {} cases", cases.size(), planned)};
  }

  // Whether the file is an earlier merge of some of these very shards, which loses nothing if it
  // is replaced.
  bool supersedes(const std::filesystem::path& path) const {
    try {
      const auto earlier = attribute<std::string>(read_file_attributes(path), "merged");
      const Names ours = sweep_ids();
      const auto is_known = [&](const std::string& id) { return contains(ours, id); };
      const auto is_kept = [&](std::int64_t number) {
        return std::ranges::any_of(parts_,
                                   [&](auto& part) { return part.archive.ledger().has(number); });
      };
      return std::ranges::all_of(split(earlier, ' '), is_known) &&
             std::ranges::all_of(read_results(path).cases.get<Integers>("case"), is_kept);
    } catch (const std::runtime_error&) {
      return false;
    }
  }

  Archive take() {
    refuse_overlaps();
    Archive whole;
    Attributes& attributes = whole.attributes = parts_.front().archive.attributes;
    attributes["merged"] = join(sweep_ids(), " ");
    attributes["inputs"] = manifest_text(inputs_);
    attributes["planned_cases"] = attribute<std::int64_t>(first_, "sweep_cases");
    attributes["shard"] = std::int64_t{0};
    attributes["shards"] = std::int64_t{1};
    for (Part& part : parts_) {
      attributes["started"] = std::min(attribute<std::string>(attributes, "started"),
                                       attribute<std::string>(part.archive.attributes, "started"));
      whole.add(std::move(part.archive));
    }
    return whole;
  }

 private:
  Names sweep_ids() const {
    Names ids;
    for (const Part& part : parts_) append_new(ids, part.sweep_ids());
    return ids;
  }

  Names gaps_in_shards() const {
    Names gaps;
    Integers absent;
    const auto count = attribute<std::int64_t>(first_, "shards");
    for (std::int64_t index = 0; index < count; ++index) {
      if (!std::ranges::binary_search(parts_, index, {},
                                      [](auto& part) { return part.number("shard"); }))
        absent.push_back(index);
    }
    if (!absent.empty()) {
      gaps.push_back(fmt::format("of the {} shards, {} {} missing", count, listed_in_runs(absent),
                                 absent.size() > 1 ? "are" : "is"));
    }
    for (const Part& part : parts_) {
      const std::size_t size = part.archive.ledger().size();
      if (std::cmp_greater_equal(size, part.number("planned_cases"))) continue;
      gaps.push_back(fmt::format("shard {}, {}, has only {} of its {} cases", part.number("shard"),
                                 part.file, size, part.number("planned_cases")));
    }
    return gaps;
  }

  // Two runs of one case would lose one of the times.
  void refuse_overlaps() const {
    std::map<std::int64_t, const Part*> holders;
    for (const Part& part : parts_) {
      const Names ids = part.sweep_ids();
      std::set<const Part*> overlapped;
      for (const std::int64_t number : part.archive.ledger().numbers())
        overlapped.insert(std::exchange(holders[number], &part));
      overlapped.erase(nullptr);
      for (const Part* other : overlapped) {
        if (std::ranges::find_first_of(ids, other->sweep_ids()) != ids.end()) continue;
        fail<UsageError>("{} repeats cases of {}, from another run", part.file, other->file);
      }
    }
  }

  void refuse_if_foreign(const Part& part) {
    const Attributes& own = part.archive.attributes;
    Names changes = plan_changes(first_, own);
    const auto shard = std::ranges::find_if(parts_, &Part::is_shard);
    if (part.is_shard() && shard != parts_.end() &&
        shard->number("shards") != part.number("shards")) {
      changes.push_back(fmt::format("the shard was {}, is {}",
                                    shard_text(shard->archive.attributes), shard_text(own)));
    }
    for (const auto& [name, checksum] : read_manifest(own, "inputs")) {
      if (inputs_.try_emplace(name, checksum).first->second == checksum) continue;
      changes.push_back(fmt::format("the input file {} differs", name));
    }
    if (changes.empty()) return;
    fail<UsageError>("{} is foreign, from another sweep than {}: {}", part.file, first_file_,
                     join(changes, "; "));
  }

  std::string first_file_;
  Attributes first_;
  Manifest inputs_;
  std::deque<Part> parts_;  // By lateness.
};

// What was private in a part stays so.
void restrict_like(const std::string& part) {
  struct stat status {};
  if (stat(part.c_str(), &status) == 0) umask(umask(0) | (~status.st_mode & 0077));
}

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
    Part part{file, Archive::open(file)};
    if (is_same_file(file, destination.path) && !part.is_merge()) {
      fail<UsageError>("-o names {}, which is one of the parts", file);
    }
    restrict_like(file);
    merger.add(std::move(part));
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
