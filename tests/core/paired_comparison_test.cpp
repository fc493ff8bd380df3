#include "engine/against/paired_comparison.hpp"

#include "support/catch.hpp"

using namespace assay::host;

namespace {

// Each round has ten pairs with exactly the next of these ratios; the last one stays.
Comparison compare_rounds(const std::vector<double>& ratios) {
  PairedComparison rounds(0.05);
  for (std::size_t number = 0; !rounds.has_enough(); ++number) {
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

TEST_CASE("the named values of rounds are joined as each is declared", "[core]") {
  using enum NamedValue::Join;
  const auto round = [](double real, std::int64_t count, const std::string& names) {
    return NamedValues{{{"first", "", first, real},
                        {"least", "", least, real},
                        {"most", "", most, real},
                        {"sum", "", sum, count},
                        {"list", "", list, names}}};
  };
  NamedValues all = round(not_a_number, 0, "");
  for (const NamedValues& later :
       {round(2, 1, "a,b"), round(1, 2, ""), round(3, 4, "b,c"), round(not_a_number, 0, "")})
    all.join(later);
  CHECK(std::vector{all.real("first"), all.real("least"), all.real("most")} == Reals{2, 1, 3});
  CHECK(all.text("sum") == "7");
  CHECK(all.text("list") == "a,b,c");
  CHECK_THROWS_WITH(all.set("sum", 1.0), Says("not declared with this type"));
}
