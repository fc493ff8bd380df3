#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

namespace {

// One filter of one tap, and two outputs: the sum of the positive pixels, and the last one.
void write_small_files(const Sandbox& box) {
  box.write("cnn.csv", "1\n\n1,1,1,1\n0,0,0,1\n");
  box.write("in.csv", "2\n1,-2\n3,4.5\n\n0,0\n0.25,-1\n\n");
}

}  // namespace

TEST_CASE("the lab's command gives the lab's file and line", "[cnn]") {
  Sandbox box;
  write_small_files(box);
  const Exit exit = box.shell(
      "runner cnn cpu cnn.csv in.csv out.csv | grep -Ex '[0-9]+ microseconds of actual work done'");
  CHECK(exit.status == 0);
  CHECK(box.read("out.csv") == "8.5,4.5\n0.25,0\n");
  box.write("in.csv", "0\n");
  CHECK(box.shell("runner cnn cpu cnn.csv in.csv out.csv").status == 0);
  CHECK(box.read("out.csv").empty());
}

TEST_CASE("the lab's own files give its results", "[reference]") {
  const auto folder = reference_data();
  if (!folder) return;
  const std::string variant = GENERATE("cpu.serial", "cpu.fused");
  const Exit exit = Sandbox().shell(
      fmt::format("runner cnn {0} {1}/cnn.csv {1}/in.csv out.csv --expected_file {1}/out.csv",
                  variant, shell_quoted(*folder / "cnn")));
  CHECK_THAT(exit.out + exit.err, Says("ok, verified"));
}

TEST_CASE("generated files read back exactly", "[cnn]") {
  Sandbox box;
  const std::string precision = GENERATE(" --precision float64", " --precision float32");
  REQUIRE(box.shell("runner cnn cpu --images 3 --input_side 11 --filter_side 3 --filters 4 "
                    "--outputs 2 --write_cnn n "
                    "--write_input i --output_file first" +
                    precision)
              .status == 0);
  REQUIRE(box.shell("runner cnn cpu n i second" + precision).status == 0);
  CHECK(box.read("first") == box.read("second"));
  CHECK(box.shell("cat n i first | wc -l").out ==
        std::to_string((4 + 1 + 2) + (1 + 3 * 12) + 3) + "\n");
}

TEST_CASE("a comparison names the first line and number that differ", "[cnn]") {
  Sandbox box;
  write_small_files(box);
  const auto [expected, says] = GENERATE(table<std::string, std::string>({
      {"8.500000001;4.5\r\n\r\n0.25;0", "ok, verified"},
      {"8.5,4.5\n\n0.25000001,1\n", "e.csv:3: number 1 is 0.25000001, but the result is 0.25"},
      {"8.5,4.5\n", "e.csv:1: the file ends after 1 rows"},
      {"8.5,4.5\n0.25,0\n1,2\n", "e.csv:3: the file goes on"},
      {"8.5\n", "e.csv:1: this row has 1 numbers, not 2"},
  }));
  box.write("e.csv", expected);
  const Exit exit = box.shell("runner cnn cpu cnn.csv in.csv out.csv --expected_file e.csv");
  CHECK_THAT(exit.out + exit.err, Says(says));
  CHECK(exit.status == (says == "ok, verified" ? 0 : 1));
  CHECK(box.read("out.csv") == "8.5,4.5\n0.25,0\n");
}

TEST_CASE("a command that fails changes no file", "[cnn]") {
  Sandbox box;
  write_small_files(box);
  box.write("out.csv", "old");
  box.write("huge.csv", "999999999999\n1,2\n3,4\n");
  const std::string before = box.shell("ls -A; cat *.csv").out;
  const auto [command, status, says] = GENERATE(table<std::string, int, std::string>({
      {"runner cnn cpu cnn.csv huge.csv out.csv", 1, "huge.csv:3: the file ends after 1 matrices"},
      {"runner cnn cpu in.csv cnn.csv out.csv", 1, "in.csv:"},
      {"runner cnn cpu cnn.csv in.csv ./in.csv", 2, "output_file would replace input_file"},
      {"runner cnn cpu cnn.csv in.csv in.csv/out.csv", 2, "Not a directory"},
      {"ulimit -f 8; runner cnn cpu --images 100 --input_side 5 --output_file out.csv", 1,
       "File too large"},
  }));
  const Exit exit = box.shell(command);
  CHECK(exit.status == status);
  CHECK_THAT(exit.err, Says(says));
  CHECK(box.shell("ls -A; cat *.csv").out == before);
}

TEST_CASE("the input may be a pipe, and a killed command leaves nothing behind", "[cnn]") {
  Sandbox box;
  write_small_files(box);
  CHECK(box.shell("cat in.csv | runner cnn cpu cnn.csv /dev/stdin out.csv").status == 0);
  CHECK(box.read("out.csv") == "8.5,4.5\n0.25,0\n");
  CHECK(
      box.shell("(echo 1e9; yes 1,2) | timeout -s INT 1 runner cnn cpu cnn.csv /dev/stdin new.csv")
          .status == 124);
  CHECK(box.shell("ls -A | grep new").out.empty());
}

TEST_CASE("a network file is held to the shape that is given, and may have few outputs", "[cnn]") {
  Sandbox box;
  REQUIRE(box.shell("runner cnn cpu --images 1 --write_cnn n && head -18 n > short").status == 0);
  CHECK(box.shell("runner cnn cpu short --images 1 --output_file scores").status == 0);
  CHECK(std::ranges::count(box.read("scores"), ',') == 6);
  CHECK_THAT(box.shell("runner cnn cpu short --images 1 --outputs 10").err,
             Says("outputs is given as 10, but the files have 7"));
  CHECK(box.shell("runner cnn cpu short --images 1 --outputs 7 --input_side 104").status == 0);
  CHECK_THAT(box.shell("runner cnn cpu n --images 1 --input_side 200").err,
             Says("input_side is given as 200, but the files have 104"));
}

TEST_CASE("a file of several chunks is scored in order, or not at all", "[cnn]") {
  // Images of 8 MB each, all of whose pixels are the image's number.
  Sandbox box;
  const auto row = [](int value, int length) {
    std::string text;
    for (int index = 0; index < length; ++index) text += std::to_string(value) + ",";
    return text + "\n";
  };
  box.write("cnn.csv", row(1, 250 * 250) + row(1, 16));
  std::string images = "7\n";
  for (int image = 1; image <= 7; ++image) {
    const std::string line = row(image, 1000);
    for (int index = 0; index < 1000; ++index) images += line;
  }
  box.write("in.csv", images + "1\n");
  CHECK_THAT(box.shell("runner cnn cpu.serial cnn.csv in.csv out.csv").err,
             Says("in.csv:7002: the data goes on") && Says("chunk 2"));
  CHECK_FALSE(fs::exists(box.path("out.csv")));
  box.write("in.csv", images);
  REQUIRE(box.shell("runner cnn cpu.serial cnn.csv in.csv out.csv").status == 0);
  CHECK(box.read("out.csv") == "1e+06\n2e+06\n3e+06\n4e+06\n5e+06\n6e+06\n7e+06\n");
}

TEST_CASE("a sweep records the shape that the files have, and a phase for each layer", "[cnn]") {
  Sandbox box;
  write_small_files(box);
  const Exit exit = box.sweep(
      "plugin: cnn\nvariants: cpu.serial\nparams: {cnn_file: cnn.csv, input_file: "
      "in.csv}\nmeasure: {max_samples: 2, disturbed: keep}");
  REQUIRE(exit.status == 0);
  CHECK_THAT(exit.out + exit.err, !Says("microseconds"));
  const Results results = box.results();
  for (const auto& [name, value] : {std::pair("images", 2),
                                    {"input_side", 2},
                                    {"filter_side", 1},
                                    {"filters", 1},
                                    {"outputs", 2}}) {
    CHECK(results.cases.get<Integers>(name)[0] == value);
  }
  for (const char* layer : {"convolution", "relu", "dense"})
    CHECK(results.samples.get<Reals>(layer)[0] > 0);
}
