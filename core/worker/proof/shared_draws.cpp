#include "worker/proof/shared_draws.hpp"

#include <assay/support/available_memory.hpp>

namespace assay::host {
namespace {

Block copy_of(const Array& input) {
  Block copy(nullptr, input.own.bytes().size(), 0);
  copy.copy_from(input.own.bytes());
  if (Gpu* gpu = input.live.gpu()) copy.pin(*gpu);
  return copy;
}

}  // namespace

SharedDraws::SharedDraws(Arrays& arrays) : arrays_(arrays), room_(available_memory() / 8) {}

SharedDraws::Kept* SharedDraws::find(std::uint64_t seed) {
  const auto found = kept_.find(seed);
  return found != kept_.end() ? &found->second : nullptr;
}

void SharedDraws::keep(std::uint64_t seed) {
  constexpr std::size_t most_blocks = 8192;  // Each may be a mapping, and those are limited.
  const std::vector<Array*> inputs = arrays_.due(ASSAY_INPUT);
  const Kept* first = kept_.empty() ? nullptr : &kept_.begin()->second;
  const auto has_stayed = [&](std::size_t index) {
    return first != nullptr && first->digests[index] == inputs[index]->drawn;
  };
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < inputs.size(); ++index)
    if (!has_stayed(index)) bytes += inputs[index]->own.bytes().size();
  if (kept_.size() * inputs.size() >= most_blocks || !take_room(bytes)) return;
  Kept kept;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    kept.inputs.push_back(has_stayed(index) ? first->inputs[index] : copy_of(*inputs[index]));
    kept.digests.push_back(inputs[index]->drawn);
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
    inputs[index]->shared = kept.inputs[index];
    inputs[index]->drawn = kept.digests[index];
  }
}

bool SharedDraws::is_made_again(const Kept& kept) {
  return std::ranges::equal(arrays_.due(ASSAY_INPUT), kept.digests, {}, &Array::drawn);
}

bool SharedDraws::take_room(std::size_t bytes) {
  if (bytes > room_) return false;
  room_ -= bytes;
  return true;
}

}  // namespace assay::host
