// Work whose amount is set when it is compiled, for planted.py: -DPASSES=11 is a tenth slower
// than -DPASSES=10.
#include <assay/plugin.hpp>
#include <assay/support/random.hpp>

#include <numeric>

namespace {

// Each pass adds up the whole array, so the average pass gives its sum.
struct Sum {
  static void setup(assay::Case& c) {
    assay::Random random(c.seed());
    for (std::uint32_t& value : c.make_input<std::uint32_t>("x", {c.integer("n")}))
      value = random.next32();
    c.make_output<std::uint64_t>("sum", {1});
  }

  static void verify(assay::Case& c) {
    const auto x = c.input<std::uint32_t>("x");
    if (c.output<std::uint64_t>("sum")[0] !=
        std::accumulate(x.begin(), x.end(), std::uint64_t{0})) {
      throw assay::Wrong("the sum is off");
    }
  }
};

struct Passes {
  static void run(assay::Case& c) {
    const auto x = c.input<std::uint32_t>("x");
    const auto threads = static_cast<int>(c.integer("threads"));
    std::uint64_t total = 0;
    for (int pass = 0; pass < PASSES; ++pass) {
#pragma omp parallel for num_threads(threads) reduction(+ : total)
      for (std::size_t index = 0; index < x.size(); ++index) total += x[index];
    }
    c.output<std::uint64_t>("sum")[0] = total / PASSES;
  }
};

}  // namespace

ASSAY_PLUGIN(plugin) {
  plugin.workload<Sum>("planted", "Sums an array several times");
  plugin.integer("n", "Elements", 1 << 16).range(1, 1 << 26);
  plugin.threads();
  plugin.variant<Passes>("cpu.passes", "");
}
