// What holds for every sweep, tried on seeded random ones.
#include "experiment/expand.hpp"
#include "support/catch.hpp"
#include "support/demo_plugin.hpp"
#include "support/sandbox.hpp"

#include <assay/support/random.hpp>

#include <fmt/ranges.h>

using namespace assay::host;

namespace {

struct RandomSweeps {
  Sandbox box;
  assay::Random random{11};

  std::vector<Case> cases_of(const std::string& yaml) const {
    return expand(read_experiment(box.write("s.yaml", yaml), only(demo_plugin()), {}));
  }

  Names lines_of(const std::string& yaml) const {
    Names lines;
    for (const Case& one : cases_of(yaml)) {
      lines.push_back(
          fmt::format("{} {} {} {}", one.group, one.variant, one.seed, to_text(one.parameters[0])));
    }
    return lines;
  }

  Integers any_axis() {
    Integers values(1 + random.below(4));
    for (std::int64_t last = 0; std::int64_t & value : values)
      value = last += 1 + random.below(500);
    return values;
  }

  std::string any_spelling(const Integers& values) {
    Names items;
    for (const std::int64_t value : values) {
      const Names forms{
          fmt::format("{}", value),     fmt::format("'{}'", value),
          fmt::format("00{}", value),   fmt::format("{:#x}", value),
          fmt::format("{}0e-1", value), fmt::format("{{from: {0}, to: {0}, step: 3}}", value)};
      items.push_back(forms[random.below(forms.size())]);
    }
    if (random.below(2) == 0) return "\n    - " + join(items, "  # why\n    - ");
    return items.size() == 1 ? items[0] : "[" + join(items) + "]";
  }

  std::string any_encoding(std::string text) {
    if (random.below(2) == 0) text = assay::replace_all(text, "\n", "\r\n");
    if (random.below(2) == 0) return (random.below(2) == 0 ? "\xEF\xBB\xBF" : "") + text;
    std::string wide = "\xFF\xFE";
    for (const char letter : text) wide += {letter, '\0'};
    return wide;
  }
};

}  // namespace

TEST_CASE_METHOD(RandomSweeps, "a sweep is the product of its axes, however it is written",
                 "[core]") {
  for (int trial = 0; trial < 100; ++trial) {
    const Integers keys = any_axis();
    const Integers seeds = any_axis();
    const std::int64_t excluded = keys[random.below(keys.size())];
    Names expected;
    int group = 0;
    for (const std::int64_t key : keys) {
      for (const std::int64_t seed : seeds) {
        expected.push_back(fmt::format("{} cpu.a {} {}", group, seed, key));
        if (key != excluded) expected.push_back(fmt::format("{} cpu.b {} {}", group, seed, key));
        ++group;
      }
    }
    const std::string yaml = fmt::format(
        "plugin: demo\nvariants: cpu.*\nexclude: {{variant: cpu.b, keys: [9999, {}]}}\n"
        "sweep:\n  keys: {}\n  seed: {}\n",
        excluded, any_spelling(keys), any_spelling(seeds));
    CAPTURE(yaml);
    REQUIRE(lines_of(any_encoding(yaml)) == expected);
  }
}

TEST_CASE_METHOD(RandomSweeps, "a range of decimals has exactly the values that one would type",
                 "[core]") {
  for (int trial = 0; trial < 200; ++trial) {
    const int exponent = static_cast<int>(random.below(24)) - 20;
    const int first = static_cast<int>(random.below(20'000)) - 10'000;
    const int step = (1 + static_cast<int>(random.below(300))) * (random.below(2) == 0 ? 1 : -1);
    const int steps = static_cast<int>(random.below(40));
    const auto typed = [&](int digits) { return fmt::format("{}e{}", digits, exponent); };
    const std::string range = fmt::format("{{from: {}, to: {}, step: {}}}", typed(first),
                                          typed(first + steps * step), typed(step));
    CAPTURE(range);
    const auto cases = cases_of("plugin: demo\nvariants: cpu.a\nsweep: {ratio: " + range + "}");
    REQUIRE(std::ssize(cases) == steps + 1);
    for (int index = 0; index <= steps; ++index) {
      REQUIRE(std::get<double>(cases[index].parameters[3]) ==
              std::stod(typed(first + index * step)));
    }
  }
}
