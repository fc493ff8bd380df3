#include "schedule/rounds.hpp"

#include "support/catch.hpp"

using namespace assay::host;

namespace {

// Each round has ten pairs with exactly the next of these ratios; the last one stays.
Comparison compare_rounds(const std::vector<double>& ratios) {
  Rounds rounds(0.05);
  for (std::size_t number = 0; !rounds.are_enough(); ++number) {
    Record round{{}, {}, Comparison{}};
    round.outcome.measurement.times_s.assign(10, ratios[std::min(number, ratios.size() - 1)]);
    round.against->times_s.assign(10, 1.0);
    rounds.add(round);
  }
  return *rounds.take().against;
}

}  // namespace

TEST_CASE("one lucky process neither raises an alarm nor hides a slowdown", "[core]") {
  const auto [ratios, verdict, rounds] = GENERATE(table<std::vector<double>, Verdict, int>({
      {{1.01, 0.99}, Verdict::same, 2},
      {{1.1}, Verdict::slower, 6},
      {{0.5}, Verdict::faster, 6},
      {{1.17, 1.0}, Verdict::same, 9},
      {{0.98, 1.1}, Verdict::slower, 9},
      {{0.9, 1.2, 0.9, 1.2, 0.9, 1.2, 0.9, 1.2, 1.0}, Verdict::undecided, 15},
      {{0.9, 1.2, 0.9, 1.2, 0.9, 1.2, 0.9, 1.2, 0.9, 1.2}, Verdict::slower, 20},
  }));
  CAPTURE(ratios);
  const Comparison comparison = compare_rounds(ratios);
  CHECK(comparison.verdict == verdict);
  CHECK(comparison.rounds.back() + 1 == rounds);
  CHECK(std::ssize(comparison.times_s) == 10 * rounds);
}
