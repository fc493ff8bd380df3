#pragma once

#include "worker/proof/reference.hpp"

namespace assay::host {

// What the candidates of a search need of a workload, kept so that it is worked out only once.
class SharedDraws {
 public:
  struct Kept {
    std::vector<Block> inputs;
    std::vector<Digest> digests;
    Reference::Answers right;      // Empty until the reference has been called.
    std::vector<Digest> verified;  // Of outputs that have passed.
  };

  explicit SharedDraws(Arrays& arrays);

  Kept* find(std::uint64_t seed);
  // Both keep nothing once an eighth of the free memory is used.
  void keep(std::uint64_t seed);
  void keep(Kept& kept, Reference::Answers right);

  // As what the variant is to be given. The workload's own inputs stay as they are.
  void restore(const Kept& kept);
  // Whether the workload has made just that again.
  bool is_made_again(const Kept& kept);

 private:
  bool take_room(std::size_t bytes);

  Arrays& arrays_;
  std::size_t room_;
  std::map<std::uint64_t, Kept> kept_;
};

}  // namespace assay::host
