#include "tuning/constraint.hpp"
#include "support/catch.hpp"
#include "support/demo_plugin.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

namespace {

bool rule_holds(const std::string& text) {
  PluginInfo plugin = demo_plugin();
  add_parameter(plugin, "order", Type::boolean, true);
  add_parameter(plugin, "min", Type::integer, {});
  const std::map<std::string, Value> values{{"keys", std::int64_t{12}},
                                            {"hash", "linear"},
                                            {"ratio", 1.5},
                                            {"order", true},
                                            {"source", "a and 'b'"},
                                            {"min", std::int64_t{2}},
                                            {"seed", std::int64_t{1}},
                                            {"slots", {}}};
  Constraint constraint(Node::argument("where", text), plugin, bin_folder().parent_path());
  for (std::size_t index = 0; index < constraint.names().size(); ++index)
    constraint.set(index, values.at(constraint.names()[index]));
  return constraint.holds();
}

}  // namespace

TEST_CASE("rules read as in C or in Python", "[tuning]") {
  for (const std::string text : {"keys % 5 == 2",
                                 "keys // 5 == 2",
                                 "keys / 8 == ratio",
                                 "2 * keys % 5 == 4",
                                 "keys**2 == 144",
                                 "2^3^2 == 512",
                                 "-2^2 == -4",
                                 "keys > 1 and ratio < 2",
                                 "keys < 1 or order",
                                 "not keys == 3",
                                 "not keys == 12 or order",
                                 "not (order and keys < 3)",
                                 "order and not keys < 3 and order",
                                 "!order + 1 == 1",
                                 "keys < 1 && order || order",
                                 "order == True",
                                 "hash == 'linear'",
                                 "hash != \"x\"",
                                 "source == \"a and 'b'\"",
                                 "min(min, keys) == 2",
                                 "ceil(keys / 5) == 3",
                                 "log2(keys + 4) == 4",
                                 "keys<1_000",
                                 "keys == 1.2e+1",
                                 "(keys > 3) == order",
                                 "(order ? keys : 1) == 12",
                                 "seed\t==\n1",
                                 "keys - -1 == 13",
                                 "(1 - keys) % 5 == 4",
                                 "keys == 0xC",
                                 "ratio > 1e-3"}) {
    CAPTURE(text);
    CHECK(rule_holds(text));
    CHECK_FALSE(rule_holds("not (" + text + ")"));
  }
  CHECK_FALSE(rule_holds("keys % 0"));
}

TEST_CASE("a rule that could be misread is refused", "[tuning]") {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"keys = 12", "compare with '=='"},
           {"1 < keys <= 8", "cannot be chained"},
           {"keys > 1, keys < 3", "not with a comma"},
           {"kyes > 1", "did you mean 'keys'"},
           {"hash == 'lineer'", "did you mean 'linear'"},
           {"keys == '12'", "is in quotes"},
           {"hash == 'x", "cannot have"},
           {"keys & 1", "what starts at '&1'"},
           {"keys ≤ 3", "cannot have"},
           {"(keys > 1", "never closed"},
           {"keys >", "ends too early"},
           {"keys 2", "one operator"},
           {"keys < 48K", "48K"},
           {"keys in [1, 2]", "cannot have 'in'"},
           {"hash < 'x'", "only be compared"},
           {" ", "empty"},
           {"slots > 1", "given no value"},
           {std::string(3000, '('), "up to 2000"}}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(rule_holds(text), Says(cause));
  }
}
