// The variants whose tables are built once from 32-bit keys, and then only asked.
#pragma once

#include "classic/limits.hpp"
#include "classic/serial_table.hpp"
#include "variants/steps.hpp"

#ifdef ASSAY_WITH_CUDA
#include "classic/atomic_table.hpp"
#include "peers/sorted_array.hpp"
#endif

#include <optional>

namespace cuckoo {

// Times build(c) or find of a Builder, which has a constructor from the case and a member `table`.
template <class Builder>
class BuiltOnce {
 public:
  void setup(assay::Case& c) {
    inserts_ = operation_of(c) == Operation::insert;
    if (c.integer("key_bits") != 32 || c.boolean("values") || operation_of(c) == Operation::erase ||
        (inserts_ && preloaded(c) > 0)) {
      throw assay::Skipped("this variant builds a set of 32-bit keys once, and cannot change it");
    }
    builder_.emplace(c);
    if (!inserts_) builder_->build(c);
  }

  void run(assay::Case& c) { inserts_ ? builder_->build(c) : ask(c, main_questions); }

  void collect(assay::Case& c) {
    if (!inserts_) return;
    for (const Questions names : questions_of(c)) ask(c, names);
  }

 private:
  void ask(assay::Case& c, Questions names) {
    builder_->table->find(c.input<Key>(names.queries), c.output<std::uint8_t>(names.found));
  }

  bool inserts_ = true;
  std::optional<Builder> builder_;
};

template <class Table>
class Classic {
 public:
  explicit Classic(assay::Case& c) : keys_(distinct_keys(c)) {
    const std::string hash = c.text("hash");
    const HashKind kind = hash == "xxhash"  ? HashKind::xxhash
                          : hash == "xxh32" ? HashKind::xxh32
                                            : HashKind::linear;
    hashes_ = static_cast<int>(c.integer("hashes"));
    if (c.integer("slots") > UINT32_MAX) throw assay::Skipped("its hashes reach 2^32 - 1 slots");
    const auto functions =
        HashFunctions::over(c.integer("slots"), kind, hashes_, c.text("layout") == "separate");
    if (functions.total_slots() == 0) throw assay::Skipped("each function needs a slot of its own");
    load_ = load_of(c, functions.total_slots());
    const BuildLimits asked{chain_bound(c), static_cast<int>(c.integer("max_rebuilds")) + 1};
    limits_ = classic_limits(asked, c.integer("keys"), load_, hashes_);

    const auto slots = make_slots<Key>(c, "table", functions.total_slots());
    if constexpr (std::is_same_v<Table, SerialTable>) {
      table.emplace(slots, functions, limits_);
    } else {
      table.emplace(slots, functions, limits_, c.stream());
    }
    // It is spared the repeats.
    if (operation_of(c) == Operation::insert)
      c.declare({.items = static_cast<double>(c.integer("keys"))});
    c.report("bound", limits_.chain);
    c.report("load", load_);
    report_per_key(c, "bytes_per_key", slots.size_bytes());
  }

  void build(assay::Case& c) {
    const BuildReport report = table->build(c.input<Key>(keys_), build_seed(c));
    c.report("rebuilds", report.attempts - 1);
    if (!report.built) {
      give_up(load_, load_threshold(hashes_), std::to_string(hashes_) + " hash functions",
              limits_.attempts, limits_.chain);
    }
    c.report("longest_chain", report.longest_chain);
  }

  std::optional<Table> table;

 private:
  std::uint32_t chain_bound(const assay::Case& c) const {
    const std::string rule = c.text("bound_rule");
    const std::size_t keys = c.integer("keys");
    if (rule == "factor") return factor_bound(c.real("bound_factor"), keys);
    if (rule == "auto") return automatic_bound(keys, load_, hashes_);
    if (const auto bound = cudpp_bound(keys, load_)) return *bound;
    throw assay::Skipped("CUDPP's formula needs two keys or more and a load below 0.97593");
  }

  const char* keys_;
  int hashes_;
  double load_;
  BuildLimits limits_;
};

#ifdef ASSAY_WITH_CUDA
struct Sorted {
  explicit Sorted(assay::Case& c) {
    const auto slots = make_slots<Key>(c, "table", keys_to_list(c));
    table.emplace(slots, c.shape("keys")[0], c.stream());
    report_per_key(c, "bytes_per_key", slots.size_bytes());
  }

  void build(assay::Case& c) { table->build(c.input<Key>("keys")); }

  std::optional<SortedArray> table;
};
#endif

}  // namespace cuckoo
