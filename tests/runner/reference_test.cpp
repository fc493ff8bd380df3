#include "support/catch.hpp"
#include "support/sandbox.hpp"

TEST_CASE("a reference judges every type, and says what differs", "[one_file]") {
  const std::string name = GENERATE("half", "brain", "e4m3", "e5m2", "flag", "pair");
  Sandbox box;
  CHECK_THAT(
      box.runner("typed cpu --spoils " + name).err,
      Says("2 of 15 elements of '" + name + "' differ from the reference: " + name + "[1, 2]") &&
          Says("which is off by"));
  CHECK_THAT(box.runner("typed cpu --skips " + name).err,
             Says(name + "[7] is " + (name == "flag" ? "neither true nor false" : "NaN")));
}

TEST_CASE("a reference passes rounding, and must answer for every output", "[one_file]") {
  Sandbox box;
  CHECK(box.runner("check typed").status == 0);
  CHECK_THAT(box.runner("typed cpu --spoils half").err, Says("at worst half[1, 4] is "));
  CHECK(box.runner("typed cpu --spoils half --within 100").status == 0);
  CHECK_THAT(box.runner("typed cpu --within 0").err, Says("15 of 15 elements of 'half' differ"));
  CHECK_THAT(box.runner("typed cpu --forgets brain").err,
             Says("the reference did not write 'brain'"));
}

TEST_CASE("small floats are saved as the numbers that they are", "[one_file]") {
  Sandbox box;
  REQUIRE(box.sweep("plugin: typed\nvariants: cpu\nsave: [x, half, brain, e4m3, flag, pair]\n"
                    "measure: {max_samples: 2, disturbed: keep}\n")
              .status == 0);
  CHECK(box.results().attributes.text("baseline") == "cpu.convert");
  const std::vector<double> x = box.saved(0, "x");
  for (const auto& [name, error] : {std::pair("half", 1e-3), {"brain", 8e-3}, {"e4m3", 0.13}})
    CHECK_THAT(box.saved(0, name), Catch::Approx(x).margin(error));
}
