// cuckoo: hash sets and maps. docs/cuckoo.md describes the problem and the variants.
#include "variants/bucketed.hpp"
#include "variants/built_once.hpp"
#include "variants/peers.hpp"
#include "workload.hpp"

#include <assay/plugin.hpp>

namespace cuckoo {
namespace {

void declare_problem(assay::Plugin& plugin) {
  plugin.text("operation", "What is timed", "insert").choices({"insert", "lookup", "erase"});
  plugin.integer("keys", "Distinct keys stored, and queries made", 1 << 20).range(1, most_keys);
  plugin.integer("slots", "Table size").range(1, most_slots).instead_of("ratio");
  plugin.real("ratio", "Table size as a multiple of the keys", 2.0).at_least(0.01);
  plugin.text("distribution", "Of the keys", "random")
      .choices({"random", "sequential", "strided"})
      .needs({"keys"});
  plugin.integer("repeats", "Further copies of one key, scattered among the keys", 0)
      .range(0, most_keys - 1);
  plugin.integer("key_bits", "32 or 64; by default 32, unless a file needs more").range(32, 64);
  plugin.boolean("values", "Store a value, as wide as the key, with each key", false);
  plugin.real("hit_percent", "Share of queries that find their key", 100.0).range(0, 100);
  plugin.real("preload_percent", "Share of the keys that are in the table before `insert`", 0.0)
      .range(0, 99.9999);
}

void declare_files(assay::Plugin& plugin) {
  plugin.text("keys_file", "Your keys: a number a line, or a CSV column")
      .input_path()
      .instead_of("keys");
  plugin.text("queries_file", "Your queries, likewise").input_path().instead_of("hit_percent");
  plugin.text("keys_column", "Its name, or its number from 1").needs({"keys_file"});
  plugin.text("queries_column", "Its name, or its number from 1").needs({"queries_file"});
  plugin.boolean("hex_keys", "Read both files as hexadecimal, even without 0x", false)
      .needs({"keys_file", "queries_file"});
  plugin.text("found_file", "Write each query and its 1 or 0, as CSV").output_path();
}

void declare_methods(assay::Plugin& plugin) {
  plugin.integer("hashes", "Hash functions", 3).range(2, max_hashes);
  plugin.text("hash", "xxHash-style, real XXH32, or (a k + c) mod p", "xxhash")
      .choices({"xxhash", "xxh32", "linear"});
  plugin.text("layout", "One array for all hash functions, or a part of it for each", "shared")
      .choices({"shared", "separate"});
  plugin.text("bound_rule", "How the longest allowed eviction chain is chosen", "factor")
      .choices({"factor", "auto", "cudpp"});
  plugin.real("bound_factor", "The rule `factor` allows this times ceil(log2 keys)", 4.0)
      .range(0.01, 1e6);
  plugin.integer("max_rebuilds", "New hash functions tried before giving up", 16).range(0, 10'000);
  plugin.integer("scratch_limit", "Most bytes of scratch memory for a bucketed GPU table")
      .at_least(1 << 20)
      .per_variant();
  plugin.threads();
}

void declare_results(assay::Plugin& plugin) {
  plugin.metric("load", "Keys per slot actually allocated");
  plugin.metric("bytes_per_key", "Size of the finished table per key", "B");
  plugin.metric("scratch_bytes_per_key", "Working memory that the table keeps, per key", "B");
  plugin.metric("bound", "Longest chain allowed");
  plugin.metric("longest_chain", "Most evictions caused by one key", "", ASSAY_LARGEST);
  plugin.metric("rebuilds", "Failed attempts per build, on average");
  plugin.metric("hits", "Queries of `queries_file` that the table holds after the operation");

  plugin.output("keys", "The keys inserted");
  plugin.output("values", "Their values");
  plugin.output("queries", "The keys looked up or erased");
  plugin.output("found", "1 or 0 for each query, after the operation");
  plugin.output("found_values", "The value found for each query, or 0");
  plugin.output("table", "After insert or erase, the slots; all ones is free");
  plugin.output("table_values", "The value in each slot");
}

void declare_checks(assay::Plugin& plugin) {
  plugin.check("operation: [insert, lookup, erase], keys: [1, 17, 5003], hit_percent: 50");
  plugin.check("operation: [insert, lookup, erase], keys: 1000, key_bits: 64, values: true");
  plugin.check("keys: 1000, distribution: [sequential, strided], repeats: 40, layout: separate");
  plugin.check("keys: 20011, ratio: 1.05, hashes: 4, preload_percent: [0, 50], threads: 3");
}

template <Library Which>
void declare_peer(assay::Plugin& plugin, const char* name, const char* help) {
  plugin.variant<Changeable<PeerFrom<Which>::template Holder>>(name, help);
}

void declare_variants(assay::Plugin& plugin) {
  const std::vector<std::string> classic{"hashes",     "hash",         "layout",
                                         "bound_rule", "bound_factor", "max_rebuilds"};
  plugin
      .variant<BuiltOnce<Classic<SerialTable>>>("cpu.serial",
                                                "One array and eviction chains, on one thread")
      .uses(classic);
  plugin
      .variant<Changeable<CpuBucketed>>("cpu.bucketed", "16-key buckets, in regions built in cache")
      .uses({"max_rebuilds", "threads"})
      .preferred();
#ifdef ASSAY_WITH_CUDA
  plugin
      .variant<BuiltOnce<Classic<AtomicTable>>>("cuda.atomic",
                                                "One array, a thread per key, atomic exchange")
      .uses(classic);
  plugin
      .variant<Changeable<GpuBucketed>>("cuda.bucketed", "16-key buckets, in regions built on chip")
      .uses({"max_rebuilds", "scratch_limit"})
      .preferred();
  plugin
      .variant<Changeable<GpuEdited>>("cuda.editor",
                                      "The same table, changed from a kernel as users' would")
      .uses({"max_rebuilds", "scratch_limit"});
  plugin.variant<BuiltOnce<Sorted>>("cuda.sorted", "Thrust's sort and binary search");
#endif
#ifdef CUCKOO_WITH_BOOST
  declare_peer<Library::boost>(plugin, "cpu.boost", "boost::unordered_flat_set or _map");
#endif
#ifdef CUCKOO_WITH_ABSEIL
  declare_peer<Library::abseil>(plugin, "cpu.abseil", "absl::flat_hash_set or _map");
#endif
#ifdef CUCKOO_WITH_LIBCUCKOO
  declare_peer<Library::libcuckoo>(plugin, "cpu.libcuckoo", "libcuckoo, locked once");
#endif
}

}  // namespace
}  // namespace cuckoo

ASSAY_PLUGIN(plugin) {
  using namespace cuckoo;
  plugin.workload<Workload>("cuckoo", "Sets and maps of integer keys by cuckoo hashing");
  declare_problem(plugin);
  declare_files(plugin);
  declare_methods(plugin);
  declare_results(plugin);
  declare_checks(plugin);
  declare_variants(plugin);
}
