#include "engine/merge.hpp"

#include "engine/plan/identity.hpp"
#include "store/writer.hpp"

#include <deque>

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

enum class Worth : std::uint8_t { skipped, failed, settled };

Worth worth_of(const ResultBuilder& stored, std::int64_t number) {
  if (stored.is_settled(number)) return Worth::settled;
  return stored.status(number) == "skipped" ? Worth::skipped : Worth::failed;
}

// Whether nothing is lost if `kept` takes the place of `other` for this case.
bool can_replace(const ResultBuilder& kept, const ResultBuilder& other, std::int64_t number) {
  if (worth_of(other, number) != Worth::settled)
    return worth_of(kept, number) >= worth_of(other, number);
  // Two runs of a brief case can have one median, since the clock has steps.
  constexpr std::array telling{"median_s", "mean_s",  "stddev_s",
                               "min_s",    "samples", "peak_host_bytes"};
  const auto agree = [&](const char* name) {
    return to_text(kept.row(number)[name]) == to_text(other.row(number)[name]);
  };
  return kept.status(number) == other.status(number) &&
         (kept.status(number) != "ok" || std::ranges::all_of(telling, agree));
}

// If so, it has nothing that its parts lacked.
bool is_merge(const ResultBuilder& stored) {
  return stored.attributes.contains("merged");
}

class Merger {
 public:
  explicit Merger(const Context& context) : context_(context) {}

  // Throws UsageError if it does not belong with the others.
  void add(const std::string& file, ResultBuilder stored) {
    const Part& part = parts_.emplace_back(Part{file, std::move(stored)});
    refuse_if_foreign(part);
    const std::string shard = shard_text(part.stored.attributes);
    if (!is_merge(part.stored) && !file_of_shard_.try_emplace(shard, file).second)
      fail<UsageError>("shard {} is repeated: in {} and in {}", shard, file_of_shard_[shard], file);
    const Names changes = binary_changes(parts_[0].stored.attributes, part.stored.attributes);
    if (!changes.empty())
      context_.notice(
          fmt::format("warning: from {} to {}, {}", parts_[0].file, file, join(changes, "; ")));
    take_best_attempts(part);
  }

  Names gaps() const {
    if (parts_[0].stored.attributes.number("sweep_cases") == unknown_count)
      return {"the search has not ended"};
    if (std::ranges::all_of(parts_, &Part::is_shard)) return gaps_in_shards();
    const std::int64_t planned = parts_[0].stored.attributes.number("sweep_cases");
    if (std::ssize(holders_) >= planned) return {};
    return {fmt::format("the parts have only {} of the {} cases", holders_.size(), planned)};
  }

  // Whether the file is an earlier merge of some of these very shards, which loses nothing if it
  // is replaced.
  bool supersedes(const fs::path& path) const {
    try {
      const Names theirs = split(read_file_attributes(path).text("merged"), ' ');
      const Names ours = sweep_ids();
      if (!std::ranges::all_of(theirs, [&](auto& id) { return contains(ours, id); })) return false;
      const ResultBuilder earlier = ResultBuilder::open(path);
      return std::ranges::all_of(earlier.numbers(), [&](std::int64_t number) {
        return holders_.contains(number) &&
               can_replace(holders_.at(number)->stored, earlier, number);
      });
    } catch (const std::runtime_error&) {
      return false;
    }
  }

  ResultBuilder take() {
    std::vector<Part*> in_order;
    for (Part& part : parts_) in_order.push_back(&part);
    std::ranges::stable_sort(
        in_order, {}, [](const Part* part) { return part->stored.attributes.number("shard"); });
    ResultBuilder whole;
    Attributes& attributes = whole.attributes = in_order[0]->stored.attributes;
    attributes["merged"] = join(sweep_ids(), " ");
    attributes["inputs"] = manifest_text(inputs_);
    attributes["planned_cases"] = parts_[0].stored.attributes.number("sweep_cases");
    attributes["shard"] = std::int64_t{0};
    attributes["shards"] = std::int64_t{1};
    for (Part* part : in_order) {
      attributes["started"] =
          std::min(attributes.text("started"), part->stored.attributes.text("started"));
      for (const std::int64_t number : part->stored.numbers())
        if (holders_.at(number) != part) part->stored.remove(number);
      whole.add(std::move(part->stored));
    }
    return whole;
  }

 private:
  struct Part {
    std::string file;
    ResultBuilder stored;

    bool is_shard() const { return stored.attributes.number("shards") > 1; }
  };

  void refuse_if_foreign(const Part& part) {
    const Attributes& own = part.stored.attributes;
    Names changes = plan_changes(parts_[0].stored.attributes, own);
    const auto shard = std::ranges::find_if(parts_, &Part::is_shard);
    if (part.is_shard() &&
        shard->stored.attributes.number("shards") != part.stored.attributes.number("shards")) {
      changes.push_back(fmt::format("the shard was {}, is {}", shard_text(shard->stored.attributes),
                                    shard_text(own)));
    }
    for (const auto& [name, checksum] : read_manifest(own.text("inputs"))) {
      if (inputs_.try_emplace(name, checksum).first->second == checksum) continue;
      changes.push_back(fmt::format("the input file {} differs", name));
    }
    if (changes.empty()) return;
    fail<UsageError>("{} is foreign, from another sweep than {}: {}", part.file, parts_[0].file,
                     join(changes, "; "));
  }

  // Either a shard or its merge may have been retried since, so this is decided case by case.
  void take_best_attempts(const Part& part) {
    const ResultBuilder& offered = part.stored;
    Integers mended;
    for (const std::int64_t number : offered.numbers()) {
      const auto [holder, is_first] = holders_.try_emplace(number, &part);
      if (is_first) continue;
      const ResultBuilder& held = holder->second->stored;
      if (offered.attributes.contains("tuned"))
        fail<UsageError>("{} is a search, and two of those cannot be merged", part.file);
      if (can_replace(offered, held, number)) {
        holder->second = &part;
      } else if (!can_replace(held, offered, number)) {
        fail<UsageError>("{} and {} hold different runs of case {}; leave one out",
                         holder->second->file, part.file, number);
      }
      const auto [lesser, greater] =
          std::minmax({worth_of(held, number), worth_of(offered, number)});
      if (lesser == Worth::failed && greater == Worth::settled) mended.push_back(number);
    }
    if (mended.empty()) return;
    context_.notice(fmt::format(
        "leaving out the failed attempts at these cases, for those that did not fail: {}",
        listed_in_runs(mended)));
  }

  Names gaps_in_shards() const {
    std::map<std::int64_t, const Part*> shards;
    for (const Part& part : parts_) shards[part.stored.attributes.number("shard")] = &part;
    Names gaps;
    Integers absent;
    const std::int64_t count = parts_[0].stored.attributes.number("shards");
    for (std::int64_t index = 0; index < count; ++index)
      if (!shards.contains(index)) absent.push_back(index);
    if (!absent.empty()) {
      gaps.push_back(fmt::format("of the {} shards, {} {} {} missing", count,
                                 absent.size() > 1 ? "numbers" : "number", listed_in_runs(absent),
                                 absent.size() > 1 ? "are" : "is"));
    }
    for (const auto& [index, part] : shards) {
      const std::size_t size = part->stored.size();
      const std::int64_t planned = part->stored.attributes.number("planned_cases");
      if (std::cmp_greater_equal(size, planned)) continue;
      gaps.push_back(fmt::format("shard {}, {}, has only {} of its {} cases", index, part->file,
                                 size, planned));
    }
    return gaps;
  }

  Names sweep_ids() const {
    Names ids;
    for (const Part& part : parts_) {
      append_new(ids, is_merge(part.stored)
                          ? split(part.stored.attributes.text("merged"), ' ')
                          : Names{std::to_string(part.stored.attributes.number("sweep_id"))});
    }
    return ids;
  }

  const Context& context_;
  std::deque<Part> parts_;
  std::map<std::string, std::string> file_of_shard_;
  Manifest inputs_;
  std::map<std::int64_t, const Part*> holders_;  // Of each case.
};

}  // namespace

MergeResult merge_files(const Context& context, const Names& parts, Destination destination) {
  Merger merger(context);
  auto closed = fs::perms::none;
  for (const std::string& file : parts) {
    context.caller().throw_if_stopped();
    ResultBuilder part = ResultBuilder::open(file);
    if (is_same_file(file, destination.path) && !is_merge(part))
      fail<UsageError>("-o names {}, which is one of the parts", file);
    closed |= closed_permissions(file);
    merger.add(file, std::move(part));
  }
  destination.force = destination.force || merger.supersedes(destination.path);
  check_destination(destination, context.caller());
  const Names gaps = merger.gaps();
  ResultBuilder whole = merger.take();
  ResultWriter writer(destination, context.caller(), closed);
  writer.contents() = std::move(whole);
  writer.write();
  return {writer.contents().results(), writer.path(), gaps};
}

}  // namespace assay::host
