#pragma once

#include "problem/key_set.hpp"

#include <assay/case.hpp>

#include <optional>

namespace cuckoo {

inline constexpr std::int64_t most_keys = std::int64_t{1} << 31;

class Workload {
 public:
  static void resolve(assay::Case& c);
  void setup(assay::Case& c);
  // Keeps what the variant may insert before run: all keys for a lookup or an erasure, and the
  // preloaded ones for an insertion.
  void redraw(assay::Case& c);
  void verify(assay::Case& c) const;
  static void write_files(assay::Case& c);

 private:
  using Listed = std::vector<std::uint64_t>;

  template <class Key>
  void make_keys(assay::Case& c, const Listed& listed) const;
  template <class Key>
  void replace_keys(assay::Case& c);
  template <class Key>
  void make_audit(assay::Case& c) const;
  template <class Key>
  void make_queries(assay::Case& c, const Listed& listed);
  template <class Key>
  std::string check(const assay::Case& c) const;

  std::optional<KeySet> keys_;
  std::uint64_t own_seed_ = 0;
};

}  // namespace cuckoo
