// A CpuTable or a GpuTable of any types, seen through vectors of 64-bit words.
#pragma once

#include <cuckoo/common.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace cuckoo {

using Words = std::vector<std::uint64_t>;

struct AnyTable {
  virtual ~AnyTable() = default;
  // A set ignores the values, and finds 0.
  virtual std::size_t insert(const Words& keys, const Words& values) = 0;
  virtual std::size_t erase(const Words& keys) = 0;
  virtual std::vector<std::optional<std::uint64_t>> find(const Words& queries) = 0;
  virtual void clear(std::uint64_t seed) = 0;
  virtual void grow(std::size_t slots) = 0;
  virtual Words slots() = 0;
  virtual std::size_t size() const = 0;
  virtual Effort effort() const = 0;
  virtual std::size_t scratch_bytes() const = 0;

  std::uint64_t ones = 0;
  bool is_map = false;
  std::size_t capacity = 0;
};

using MakeTable = std::function<std::unique_ptr<AnyTable>(std::size_t slots)>;

// Memory::in(vector) gives a buffer with span(), and Memory::out(span) a vector.
template <template <class, class> class Table, class Memory, class Key, bool IsMap>
class TableOf : public AnyTable {
  using Value = std::conditional_t<IsMap, Key, NoValue>;

 public:
  template <class TableOptions>
  TableOf(std::size_t slots, const TableOptions& options) : table_(slots, options) {
    ones = marker<Key>;
    is_map = IsMap;
    capacity = table_.capacity();
  }

  std::size_t insert(const Words& keys, const Words& values) override {
    if constexpr (IsMap) {
      return table_.insert(narrow(keys).span(), narrow(values).span());
    } else {
      return table_.insert(narrow(keys).span());
    }
  }

  std::size_t erase(const Words& keys) override { return table_.erase(narrow(keys).span()); }

  std::vector<std::optional<std::uint64_t>> find(const Words& queries) override {
    const auto flags = Memory::in(std::vector<std::uint8_t>(queries.size(), 9));
    const auto values = narrow(Words(queries.size(), IsMap ? 9 : 0));
    if constexpr (IsMap) {
      table_.find(narrow(queries).span(), flags.span(), values.span());
    } else {
      table_.find(narrow(queries).span(), flags.span());
    }
    const auto found = Memory::out(flags.span());
    const auto held = Memory::out(values.span());
    std::vector<std::optional<std::uint64_t>> answers(queries.size());
    for (std::size_t index = 0; index < queries.size(); ++index) {
      if (found[index] > 1 || (found[index] == 0 && held[index] != 0)) {
        throw std::logic_error("an answer was not written");
      }
      if (found[index] == 1) answers[index] = held[index];
    }
    return answers;
  }

  Words slots() override {
    const auto keys = Memory::out(std::span(table_.view().slots.keys, capacity));
    return {keys.begin(), keys.end()};
  }

  void clear(std::uint64_t seed) override { table_.clear(seed); }
  void grow(std::size_t slots) override {
    table_.grow(slots);
    capacity = table_.capacity();
  }
  std::size_t scratch_bytes() const override { return table_.scratch_bytes(); }
  std::size_t size() const override { return table_.size(); }
  Effort effort() const override { return table_.effort(); }

 private:
  static auto narrow(const Words& words) {
    return Memory::in(std::vector<Key>(words.begin(), words.end()));
  }

  Table<Key, Value> table_;
};

// Sets and maps of both widths, for `form` from 0 to 3.
template <template <class, class> class Table, class Memory, class TableOptions>
MakeTable table_maker(int form, const TableOptions& options) {
  return [=](std::size_t slots) -> std::unique_ptr<AnyTable> {
    using std::make_unique;
    switch (form) {
      case 0: return make_unique<TableOf<Table, Memory, std::uint32_t, false>>(slots, options);
      case 1: return make_unique<TableOf<Table, Memory, std::uint32_t, true>>(slots, options);
      case 2: return make_unique<TableOf<Table, Memory, std::uint64_t, false>>(slots, options);
      default: return make_unique<TableOf<Table, Memory, std::uint64_t, true>>(slots, options);
    }
  };
}

}  // namespace cuckoo
