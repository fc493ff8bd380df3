// The variants whose tables do everything: any operation, both widths of key, sets and maps.
#pragma once

#include "variants/steps.hpp"

#include <memory>

namespace cuckoo {

struct AnySteps {
  virtual ~AnySteps() = default;
  virtual void reset(assay::Case& c) = 0;
  virtual void run(assay::Case& c) = 0;
  virtual void after_run(assay::Case& c) = 0;
  virtual void collect(assay::Case& c) = 0;
};

template <class Key, class Value>
Entries<Key, Value> make_table_entries(assay::Case& c, std::size_t count, std::uint32_t flags = 0) {
  Entries<Key, Value> entries{make_slots<Key>(c, "table", count, flags).data(), nullptr, count};
  if constexpr (has_values<Value>)
    entries.values = make_slots<Value>(c, "table_values", count, flags).data();
  return entries;
}

// Holder has a constructor from the case, table() for something like a CpuTable, and
//   insert(c, keys, values, timed)
//   report(c), after the table has been filled
//   list(), which brings the output `table` up to date.
template <class Holder, class Key, class Value>
class StepsOf final : public AnySteps {
 public:
  explicit StepsOf(assay::Case& c)
      : operation_(operation_of(c)), keys_(c.input<Key>("keys")), holder_(c) {
    if constexpr (has_values<Value>) values_ = c.input<Value>("values");
    untimed_ = operation_ == Operation::insert ? preloaded(c) : keys_.size();
    if (operation_ == Operation::lookup) load(c);
  }

  void reset(assay::Case& c) override {
    if (operation_ != Operation::lookup) load(c);
  }

  void run(assay::Case& c) override {
    switch (operation_) {
      case Operation::insert: insert(c, untimed_, keys_.size(), true); break;
      case Operation::lookup: ask(c, main_questions); break;
      case Operation::erase: holder_.table().erase(c.input<Key>("queries")); break;
    }
  }

  void after_run(assay::Case& c) override { holder_.report(c); }

  void collect(assay::Case& c) override {
    if (operation_ == Operation::lookup) return;
    holder_.list();
    for (const Questions names : questions_of(c)) ask(c, names);
  }

 private:
  // Everything up to the timed work, allocation included.
  void load(assay::Case& c) {
    holder_.table().clear(build_seed(c));
    if (untimed_ > 0) insert(c, 0, untimed_, false);
    if (operation_ == Operation::insert) {
      holder_.table().reserve_for_insert(keys_.size() - untimed_);
    } else {
      holder_.table().reserve_for_find(c.shape("queries")[0]);
    }
  }

  void insert(assay::Case& c, std::size_t begin, std::size_t end, bool timed) {
    holder_.insert(c, keys_.subspan(begin, end - begin),
                   has_values<Value> ? values_.subspan(begin, end - begin) : values_, timed);
  }

  void ask(assay::Case& c, Questions names) {
    std::span<Value> values;
    if constexpr (has_values<Value>) values = c.output<Value>(names.values);
    holder_.table().find(c.input<Key>(names.queries), c.output<std::uint8_t>(names.found), values);
  }

  Operation operation_;
  std::span<const Key> keys_;
  std::span<const Value> values_;
  std::size_t untimed_;
  Holder holder_;
};

template <template <class, class> class Holder>
class Changeable {
 public:
  void setup(assay::Case& c) {
    with_key_type(c, [&]<class Key>(Key) {
      if (c.boolean("values")) {
        steps_ = std::make_unique<StepsOf<Holder<Key, Key>, Key, Key>>(c);
      } else {
        steps_ = std::make_unique<StepsOf<Holder<Key, NoValue>, Key, NoValue>>(c);
      }
    });
  }
  void reset(assay::Case& c) { steps_->reset(c); }
  void run(assay::Case& c) { steps_->run(c); }
  void after_run(assay::Case& c) { steps_->after_run(c); }
  void collect(assay::Case& c) { steps_->collect(c); }

 private:
  std::unique_ptr<AnySteps> steps_;
};

}  // namespace cuckoo
