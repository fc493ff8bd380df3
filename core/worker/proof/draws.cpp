#include "worker/proof/draws.hpp"

#include <assay/support/random.hpp>

namespace assay::host {

Draws::Draws(LiveCase& live, bool wants_new)
    : live_(live),
      first_(live.draw()),
      first_inputs_(live.arrays().digest_inputs(false)),
      are_new_(wants_new && live.can_draw()),
      seen_{live.arrays().digest_inputs(true)} {}

void Draws::advance() {
  if (!are_new_) return;
  // Once another seed has given new inputs, a repeat is bad luck, until there are too few left.
  constexpr int most_tries = 8;
  for (int tries = seen_.size() > 1 ? most_tries : 1; tries > 0; --tries)
    if (try_next()) return;
  are_new_ = false;
  return_to_first();
}

bool Draws::try_next() {
  const std::uint64_t number = live_.draw().number + 1;
  // Streams from the top down, which workloads seldom take. A seed is not negative.
  const std::uint64_t stream = ~((live_.candidate().series + 1) << 32) - number;
  const Draw next{number, Random(first_.seed, stream).next() >> 1};
  refusal_.clear();
  try {
    live_.has_redraw() ? live_.redraw(next) : live_.set_up_again(next);
  } catch (const Failure& failure) {
    if (live_.has_redraw() && failure.status() != ASSAY_SKIPPED) throw;
    refusal_ = failure.what();
    return false;
  }
  return seen_.insert(live_.arrays().digest_inputs(true)).second;
}

void Draws::return_to_first() {
  if (live_.draw().number == 0) return;
  if (live_.has_redraw()) {
    live_.redraw(first_);
    if (live_.arrays().digest_inputs(false) == first_inputs_) return;
  }
  live_.set_up_again(first_);  // A redraw need not make what setup made of the same seed.
}

}  // namespace assay::host
