#include "experiment/scalars.hpp"

#include "experiment/yaml.hpp"
#include "support/catch.hpp"

using namespace assay::host;

namespace {

Node typed(const std::string& text) {
  return Node::argument("test", text);
}

std::string axis(Type type, const std::string& yaml) {
  ParameterInfo parameter;
  parameter.type = type;
  Names values;
  for (const Value& value : read_axis(parameter, parse_yaml(yaml, {}))) {
    values.push_back(to_text(value));
  }
  return join(values, " ");
}

}  // namespace

TEST_CASE("integers are read as people write them", "[core]") {
  for (const char* text : {"16777216", "16_777_216", "2^24", "2 ^ 24", "1.6777216e7", "0x1000000",
                           "+16777216", "016777216", "16777216.0"}) {
    CHECK(read_integer(typed(text)) == 16777216);
  }
  CHECK(read_integer(typed("-2^4")) == -16);
  CHECK(read_integer(typed("3^39")) == 4052555153018976267);
  CHECK(read_integer(typed("9223372036854775807")) == INT64_MAX);
}

TEST_CASE("what is not an integer is refused with the cause", "[core]") {
  for (const char* text :
       {"", "ten", "1,000", "2**4", "2^", "2^2^2", "nan", "inf", "1 000", "16M"}) {
    CHECK_THROWS_WITH(read_integer(typed(text)), Says("is not an integer"));
  }
  CHECK_THROWS_WITH(read_integer(typed("1.5")), Says("not a whole number"));
  CHECK_THROWS_WITH(read_integer(typed("2^63")), Says("does not fit"));
  CHECK_THROWS_WITH(read_integer(typed("1e99999")), Says("does not fit"));
}

TEST_CASE("reals, durations, fractions and booleans", "[core]") {
  CHECK(read_real(typed("1.1")) == 1.1);
  CHECK(read_real(typed("2^-3")) == 0.125);
  CHECK_THROWS_WITH(read_real(typed("1e999")), Says("too large"));
  CHECK_THROWS_WITH(read_real(typed("1,5")), Says("not a number"));
  CHECK(read_seconds(typed("10min")) == 600);
  CHECK(read_seconds(typed("500 ms")) == 0.5);
  CHECK(read_seconds(typed("2")) == 2);
  CHECK_THROWS_WITH(read_seconds(typed("2 days")), Says("not a duration"));
  CHECK_THROWS_WITH(read_seconds(typed("-1s")), Says("negative"));
  CHECK(read_fraction(typed("1%")) == 0.01);
  CHECK(read_fraction(typed("0.05")) == 0.05);
  CHECK_THROWS_WITH(read_fraction(typed("1")), Says("such as 1%"));
  CHECK(read_boolean(typed("Yes")));
  CHECK_FALSE(read_boolean(typed("false")));
  CHECK_THROWS_WITH(read_boolean(typed("maybe")), Says("neither true nor false"));
}

TEST_CASE("ranges land exactly on the decimals that they pass", "[core]") {
  CHECK(axis(Type::real, "{from: 1.1, to: 2.0, step: 0.1}") ==
        "1.1 1.2 1.3 1.4 1.5 1.6 1.7 1.8 1.9 2");
  CHECK(axis(Type::real, "{from: 0.3, to: -0.2, step: -0.1}") == "0.3 0.2 0.1 0 -0.1 -0.2");
  CHECK(axis(Type::real, "{from: 1e-4, to: 0.5, times: 10}") == "0.0001 0.001 0.01 0.1");
  CHECK(axis(Type::integer, "{from: 1, to: 1000, times: 10}") == "1 10 100 1000");
  CHECK(axis(Type::integer, "{from: 2^4, to: 2, times: 0.5}") == "16 8 4 2");
  CHECK(axis(Type::integer, "{from: 1, to: 3, times: 1.2}") == "1 2 3");
  CHECK(axis(Type::integer, "[0, {from: 5, to: 12, step: 3}, 1e2]") == "0 5 8 11 100");
  CHECK(axis(Type::integer, "7") == "7");
}

TEST_CASE("a range that cannot be walked is refused", "[core]") {
  CHECK_THROWS_WITH(axis(Type::real, "{from: 1, to: 2, step: 0}"), Says("cannot be zero"));
  CHECK_THROWS_WITH(axis(Type::real, "{from: 1, to: 2, step: -1}"), Says("moves away"));
  CHECK_THROWS_WITH(axis(Type::real, "{from: 1, to: 2, step: 1e-300}"), Says("more than 1000000"));
  CHECK_THROWS_WITH(axis(Type::real, "{from: 0, to: 2, times: 2}"), Says("not be zero"));
  CHECK_THROWS_WITH(axis(Type::real, "{from: 1, to: 2, times: 1}"), Says("not 1"));
  CHECK_THROWS_WITH(axis(Type::real, "{from: 1, to: 2}"), Says("'step' or 'times'"));
  CHECK_THROWS_WITH(axis(Type::integer, "{from: 1, to: 2, step: 0.5}"), Says("whole number"));
  CHECK_THROWS_WITH(axis(Type::text, "{from: a, to: b, step: 1}"), Says("not a number"));
  CHECK_THROWS_WITH(axis(Type::real, "[]"), Says("has no values"));
}
