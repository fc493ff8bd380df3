// cuckoo: sets of 32-bit keys. docs/cuckoo.md describes the problem and the variants.
#include "bucketed/cpu_table.hpp"
#include "check.hpp"
#include "classic/serial_table.hpp"
#include "key_set.hpp"
#include "limits.hpp"

#ifdef ASSAY_WITH_CUDA
#include "bucketed/cuda_table.hpp"
#include "classic/atomic_table.hpp"
#endif

#include <assay/plugin.hpp>
#include <assay/support/cores.hpp>

#include <cmath>
#include <iomanip>
#include <optional>

namespace cuckoo {
namespace {

using assay::Case;

constexpr std::int64_t max_keys = std::int64_t{1} << 30;
constexpr std::int64_t max_slots = std::int64_t{1} << 31;

// Streams of the seed. The keys take stream 0, and each sample's hash functions one of their own.
constexpr std::uint64_t query_stream = 1;
constexpr std::uint64_t first_build_stream = 2;

bool inserts(const Case& c) {
  return c.text("operation") == "insert";
}

double load_of(const Case& c, std::size_t slots) {
  return static_cast<double>(c.integer("keys")) / static_cast<double>(slots);
}

class Workload {
 public:
  static void resolve(Case& c) {
    if (c.integer("threads") == 0) c.set("threads", assay::usable_cores());
    const auto keys = static_cast<double>(c.integer("keys"));
    if (c.has("slots")) {
      c.set("ratio", static_cast<double>(c.integer("slots")) / keys);
      return;
    }
    // 1.1 * 100 is a little over 110 in binary, and must not be rounded up.
    const double slots = std::ceil(c.real("ratio") * keys * (1 - 1e-15));
    if (slots > max_slots) throw assay::Skipped("ratio times keys is over the limit of 2^31 slots");
    c.set("slots", static_cast<std::int64_t>(slots));
  }

  void setup(Case& c) {
    const auto count = static_cast<std::uint32_t>(c.integer("keys"));
    const bool sequential = c.text("distribution") == "sequential";
    keys_.emplace(count, sequential ? KeySet::Order::sequential : KeySet::Order::random, c.seed());
    keys_->list(c.make_input<Key>("keys", {count}));
    c.declare({.items = static_cast<double>(count)});

    const assay::Random random(c.seed(), query_stream);
    if (inserts(c)) {
      // The finished table is asked for every key, and then for absent ones.
      const auto queries =
          c.make_input<Key>("queries", {count + count / 4 + 1024}, ASSAY_CHECK_ONLY);
      keys_->list(queries);
      keys_->draw(queries.subspan(count), 0, random);
      c.make_output<std::uint8_t>("found", {queries.size()}, ASSAY_CHECK_ONLY);
    } else {
      keys_->draw(c.make_input<Key>("queries", {count}), c.real("hit_percent") / 100, random);
      c.make_output<std::uint8_t>("found", {count});
    }
  }

  void verify(Case& c) const {
    std::string fault = inserts(c) ? check_table(c) : "";
    if (fault.empty()) {
      fault = check_answers(*keys_, c.input<Key>("queries"), c.output<std::uint8_t>("found"));
    }
    if (!fault.empty()) throw assay::Wrong(fault);
  }

 private:
  std::string check_table(const Case& c) const {
    const auto slots = c.output<Key>("table");
    if (slots.size() > whole_buckets(c.integer("slots"))) return "the table is larger than `slots`";
    return check_slots(*keys_, slots);
  }

  std::optional<KeySet> keys_;
};

// What sets the two families of tables apart.
struct Plan {
  std::size_t slots;
  BuildLimits limits;
  double threshold;
  std::string scheme;
};

BuildLimits limits_of(const Case& c, std::uint32_t chain) {
  return {chain, static_cast<int>(c.integer("max_rebuilds")) + 1};
}

std::uint32_t chain_bound(const Case& c, std::size_t keys, double load, int hashes) {
  const std::string rule = c.text("bound_rule");
  if (rule == "factor") return factor_bound(c.real("bound_factor"), keys);
  if (rule == "auto") return automatic_bound(keys, load, hashes);
  if (const auto bound = cudpp_bound(keys, load)) return *bound;
  throw assay::Skipped("CUDPP's formula needs two keys or more and a load below 0.97593");
}

Plan classic_plan(const Case& c) {
  const std::size_t keys = c.integer("keys");
  const std::size_t slots = c.integer("slots");
  const auto hashes = static_cast<int>(c.integer("hashes"));
  const double load = load_of(c, slots);
  const BuildLimits asked = limits_of(c, chain_bound(c, keys, load, hashes));
  return {slots, classic_limits(asked, keys, load, hashes), load_threshold(hashes),
          std::to_string(hashes) + " hash functions"};
}

Plan bucketed_plan(const Case& c) {
  const std::size_t slots = whole_buckets(c.integer("slots"));
  BuildLimits limits = limits_of(c, bucketed_chain_limit);
  if (load_of(c, slots) > 1) limits.attempts = 1;
  return {slots, limits, bucketed_load_threshold, "two 16-key buckets"};
}

[[noreturn]] void give_up(const Plan& plan, double load) {
  const bool past = load > plan.threshold;
  throw assay::Infeasible(std::setprecision(5), "load ", load, " is ", past ? "past" : "within",
                          " the threshold of ", plan.threshold, " for ", plan.scheme,
                          past ? "; " : ", but ", plan.limits.attempts,
                          plan.limits.attempts == 1 ? " attempt" : " attempts",
                          " with chains of up to ", plan.limits.chain, " failed");
}

HashKind hash_kind(const Case& c) {
  const std::string name = c.text("hash");
  if (name == "xxhash") return HashKind::xxhash;
  return name == "xxh32" ? HashKind::xxh32 : HashKind::linear;
}

// Times build or find of any of the tables.
template <class Table>
class Variant {
 public:
  void setup(Case& c) {
    inserts_ = inserts(c);
    plan_ = bucketed ? bucketed_plan(c) : classic_plan(c);
    const auto slots = inserts_ ? c.make_output<Key>("table", {plan_.slots})
                                : c.make_scratch<Key>("table", {plan_.slots});
    auto bytes = static_cast<double>(slots.size_bytes());
    if constexpr (bucketed) {
      make_table(c, slots, c.integer("keys"), plan_.limits);
      bytes += static_cast<double>(table_->directory_bytes());
    } else {
      make_table(c, slots, hash_kind(c), static_cast<int>(c.integer("hashes")), plan_.limits);
      c.report("bound", plan_.limits.chain);
    }
    c.report("load", load_of(c, slots.size()));
    c.report("bytes_per_key", bytes / static_cast<double>(c.integer("keys")));
    if (!inserts_) build(c);
  }

  void run(Case& c) { inserts_ ? build(c) : find(c); }

  void collect(Case& c) {
    if (inserts_) find(c);
  }

 private:
  static constexpr bool bucketed = requires { &Table::directory_bytes; };

  template <class... Arguments>
  void make_table(const Case& c, Arguments... arguments) {
    if constexpr (std::is_same_v<Table, SerialTable>) {
      table_.emplace(arguments...);
    } else if constexpr (std::is_same_v<Table, CpuBucketedTable>) {
      table_.emplace(arguments..., static_cast<int>(c.integer("threads")));
    } else {
      table_.emplace(arguments..., c.stream());
    }
  }

  void build(Case& c) {
    const auto keys = c.input<Key>("keys");
    const std::uint64_t seed = assay::Random(c.seed(), first_build_stream + c.sample()).next();
    BuildReport report;
    if constexpr (bucketed) {
      report = table_->build(keys, seed, [&](const char* phase) {
        if (inserts_) c.phase(phase);
      });
    } else {
      report = table_->build(keys, seed);
    }
    c.report("rebuilds", report.attempts - 1);
    if (!report.built) give_up(plan_, load_of(c, plan_.slots));
    c.report("longest_chain", report.longest_chain);
  }

  void find(Case& c) { table_->find(c.input<Key>("queries"), c.output<std::uint8_t>("found")); }

  bool inserts_ = true;
  Plan plan_{};
  std::optional<Table> table_;
};

void declare_parameters(assay::Plugin& plugin) {
  plugin.text("operation", "What is timed", "insert").choices({"insert", "lookup"});
  plugin.integer("keys", "Distinct keys stored, and queries made", 1 << 20).range(1, max_keys);
  plugin.integer("slots", "Table size").range(1, max_slots).instead_of("ratio");
  plugin.real("ratio", "Table size as a multiple of the keys", 2.0).at_least(0.01);
  plugin.text("distribution", "Of the keys", "random").choices({"random", "sequential"});
  plugin.real("hit_percent", "Share of lookups that find their key", 100.0).range(0, 100);
  plugin.integer("hashes", "Hash functions", 3).range(2, max_hashes);
  plugin.text("hash", "xxHash-style, real XXH32, or (a k + c) mod p", "xxhash")
      .choices({"xxhash", "xxh32", "linear"});
  plugin.text("bound_rule", "How the longest allowed eviction chain is chosen", "factor")
      .choices({"factor", "auto", "cudpp"});
  plugin.real("bound_factor", "The rule `factor` allows this times ceil(log2 keys)", 4.0)
      .range(0.01, 1e6);
  plugin.integer("max_rebuilds", "New hash functions tried before giving up", 16).range(0, 10'000);
  plugin.integer("threads", "CPU threads; 0 for every core", 0).range(0, 1024);
}

}  // namespace
}  // namespace cuckoo

ASSAY_PLUGIN(plugin) {
  using namespace cuckoo;
  plugin.workload<Workload>("cuckoo", "Sets of 32-bit keys by cuckoo hashing");
  declare_parameters(plugin);

  plugin.metric("load", "Keys per slot actually allocated");
  plugin.metric("bytes_per_key", "Size of the finished table per key", "B");
  plugin.metric("bound", "Longest chain allowed");
  plugin.metric("longest_chain", "Most evictions caused by one key", "", ASSAY_LARGEST);
  plugin.metric("rebuilds", "Failed attempts per build, on average");

  plugin.output("keys", "The stored keys");
  plugin.output("queries", "The keys looked up");
  plugin.output("found", "1 or 0 for each query");
  plugin.output("table", "After insert, the slots; 0xFFFFFFFF is free");

  plugin.variant<Variant<SerialTable>>("cpu.serial", "One array and eviction chains, on one thread")
      .ignores({"threads"});
  plugin
      .variant<Variant<CpuBucketedTable>>("cpu.bucketed",
                                          "16-key buckets, in regions built in cache")
      .ignores({"hashes", "hash", "bound_rule", "bound_factor"})
      .preferred();
#ifdef ASSAY_WITH_CUDA
  plugin
      .variant<Variant<AtomicTable>>("cuda.atomic", "One array, a thread per key, atomic exchange")
      .ignores({"threads"});
  plugin
      .variant<Variant<CudaBucketedTable>>("cuda.bucketed",
                                           "16-key buckets, in regions built on chip")
      .ignores({"hashes", "hash", "bound_rule", "bound_factor", "threads"})
      .preferred();
#endif
}
