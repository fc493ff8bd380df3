#include "worker/proof/shared_draws.hpp"

#include <assay/support/available_memory.hpp>

namespace assay::host {

SharedDraws::SharedDraws(Arrays& arrays) : arrays_(arrays), room_(available_memory() / 8) {}

SharedDraws::Kept* SharedDraws::find(std::uint64_t seed) {
  const auto found = kept_.find(seed);
  return found != kept_.end() ? &found->second : nullptr;
}

void SharedDraws::keep(std::uint64_t seed) {
  constexpr std::size_t most = 4096;  // Each block may be a mapping, and those are limited.
  const std::vector<Array*> inputs = arrays_.due(ASSAY_INPUT);
  std::size_t bytes = 0;
  for (const Array* input : inputs) bytes += input->own.bytes().size();
  if (kept_.size() * inputs.size() >= most || !take_room(bytes)) return;
  Kept kept;
  for (const Array* input : inputs) {
    kept.inputs.emplace_back(nullptr, input->own.bytes().size(), 0).copy_from(input->own.bytes());
    kept.digests.push_back(input->drawn);
  }
  kept_[seed] = std::move(kept);
}

void SharedDraws::keep(Kept& kept, Reference::Answers right) {
  std::size_t bytes = 0;
  for (const auto& [name, answer] : right)
    bytes += answer.memory.bytes().size() + answer.bound->extra.size() * sizeof(double);
  if (kept.right.empty() && take_room(bytes)) kept.right = std::move(right);
}

void SharedDraws::restore(const Kept& kept) {
  const std::vector<Array*> inputs = arrays_.due(ASSAY_INPUT);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    if (std::exchange(inputs[index]->drawn, kept.digests[index]) != kept.digests[index])
      kept.inputs[index].copy_to(inputs[index]->own.bytes());
  }
}

bool SharedDraws::is_in_place(const Kept& kept) {
  return std::ranges::equal(arrays_.due(ASSAY_INPUT), kept.digests, {}, &Array::drawn);
}

bool SharedDraws::take_room(std::size_t bytes) {
  if (bytes > room_) return false;
  room_ -= bytes;
  return true;
}

}  // namespace assay::host
