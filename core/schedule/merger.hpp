#pragma once

#include "results/archive.hpp"
#include "results/manifest.hpp"

#include <deque>

namespace assay::host {

// Joins parts of one sweep: shards, merges of them, or files in which it was resumed.
class Merger {
 public:
  // Throws UsageError if it does not belong with the others.
  void add(const std::string& file, Archive archive);

  // What is missing, in words.
  Names gaps() const;
  // Whether the file is an earlier merge of some of these very shards, which loses nothing if it
  // is replaced.
  bool supersedes(const std::filesystem::path& path) const;
  Archive take();

 private:
  struct Part {
    std::string file;
    Archive archive;

    std::int64_t number(const char* name) const {
      return attribute<std::int64_t>(archive.attributes, name);
    }
    bool is_shard() const { return number("shards") > 1; }
  };

  void refuse_if_foreign(const Part& part);
  void take_best_attempts(const Part& part);
  Names gaps_in_shards() const;
  Names sweep_ids() const;

  std::deque<Part> parts_;
  Manifest inputs_;
  std::map<std::int64_t, const Part*> holders_;  // Of each case.
};

// If so, it has nothing that its parts lacked.
inline bool is_merge(const Archive& archive) {
  return archive.attributes.contains("merged");
}

}  // namespace assay::host
