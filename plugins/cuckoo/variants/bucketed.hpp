// Holders, for Changeable, of the tables in include/cuckoo.
#pragma once

#include "bucketed/tables.hpp"
#include "classic/limits.hpp"
#include "variants/changeable.hpp"

namespace cuckoo {

template <template <class, class> class Table, class TableOptions, class Key, class Value>
class Bucketed {
 public:
  explicit Bucketed(assay::Case& c)
      : table_(make_table_entries<Key, Value>(c, whole_buckets(c.integer("slots"))), options(c)) {
    c.report("load", load_of(c, table_.capacity()));
  }

  Table<Key, Value>& table() { return table_; }

  void insert(assay::Case& c, std::span<const Key> keys, std::span<const Value> values,
              bool timed) {
    timed_case_ = timed ? &c : nullptr;
    try {
      table_.insert(keys, values);
    } catch (const TableFull&) {
      c.report("rebuilds", table_.effort().rebuilds);
      give_up(load_of(c, table_.capacity()), bucketed_load_threshold, "two 16-key buckets",
              table_.effort().rebuilds + 1, chain_limit);
    }
    timed_case_ = nullptr;
  }

  void report(assay::Case& c) {
    c.report("rebuilds", table_.effort().rebuilds);
    c.report("longest_chain", table_.effort().longest_chain);
    report_per_key(c, "bytes_per_key",
                   table_.capacity() * entry_bytes<Key, Value> + table_.directory_bytes());
    // Once, so as not to count what only verification needs.
    if (scratch_bytes_ == 0) scratch_bytes_ = table_.scratch_bytes();
    report_per_key(c, "scratch_bytes_per_key", scratch_bytes_);
  }

  void list() {}

 private:
  TableOptions options(const assay::Case& c) {
    TableOptions options;
    options.rebuilds = c.integer("max_rebuilds");
    options.on_phase = [this](const char* phase) {
      if (timed_case_ != nullptr) timed_case_->phase(phase);
    };
    if constexpr (std::is_same_v<TableOptions, CpuOptions>) {
      options.threads = static_cast<int>(c.integer("threads"));
    } else {
      options.stream = c.stream();
      if (c.has("scratch_limit")) options.scratch_limit = c.integer("scratch_limit");
    }
    return options;
  }

  assay::Case* timed_case_ = nullptr;
  std::size_t scratch_bytes_ = 0;
  Table<Key, Value> table_;
};

template <class Key, class Value>
using CpuBucketed = Bucketed<CpuTable, CpuOptions, Key, Value>;

#ifdef ASSAY_WITH_CUDA
template <class Key, class Value>
using GpuBucketed = Bucketed<GpuTable, GpuOptions, Key, Value>;

template <class Key, class Value>
using GpuEdited = Bucketed<EditedTable, GpuOptions, Key, Value>;
#endif

}  // namespace cuckoo
