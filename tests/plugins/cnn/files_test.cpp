#include "files/image_reader.hpp"
#include "files/network_file.hpp"
#include "files/number_row.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <assay/support/random.hpp>

#include <cmath>

using namespace cnn;
using namespace std::string_literals;

namespace {

template <class Real = double>
std::vector<Real> images_in(const std::string& text) {
  const Sandbox box;
  ImageReader reader(box.write("in.csv", text), 2, 3);
  std::vector<Real> values(reader.count() * reader.side() * reader.side());
  reader.read(std::span(values), 2);
  return values;
}

NetworkFile<double> network_in(const std::string& text) {
  return read_network<double>(Sandbox().write("cnn.csv", text));
}

std::string in_utf16(const std::string& ascii) {
  std::string text = "\xFF\xFE";
  for (const char letter : ascii) text += {letter, '\0'};
  return text;
}

}  // namespace

TEST_CASE("images read alike however they were saved", "[cnn]") {
  const std::string text = GENERATE(values<std::string>({
      "1\n1.5,-2\n300,0.25\n\n",
      "\xEF\xBB\xBF"s + "1\r\n\r\n1.5,-2\r\n300,0.25",
      "1\r1.5,-2\r300,0.25\r",
      " 1 \n 1.5 , -2.0\n+3E2,  .25 \n",
      "sep=;\n1;\n1,5;−2;\n;;\n300;0,25;\n",
      "1,,\n1.5,-2,\n,,\n3e+02,25e-2,\n",
      "# a note\n1.0\n1.5\t-2\n300\t0,25\n",
      "1\n  1.5   -2\n300 0.25\n",
      "\"1\"\n\"1,5\",\"-2\"\n\"300\", \"0.25\"\n",
      in_utf16("1\r\n1.5\t-2\r\n300\t0.25\r\n"),
  }));
  CAPTURE(text);
  CHECK(images_in(text) == std::vector{1.5, -2.0, 300.0, 0.25});
}

TEST_CASE("lines do not depend on where the blocks end", "[cnn]") {
  const std::string plain = GENERATE("ab\r\n\r\ncdefghijk\r\nl", "ab\r\rcdefghijk\rl\r",
                                     "ab\r\r\n\r\r\ncdefghijk\r\r\nl\n");
  const Sandbox box;
  for (const std::string& text : {plain, in_utf16(plain)}) {
    for (std::size_t block_bytes = 4; block_bytes < 44; block_bytes += 2) {
      LineReader reader(box.write("f", text), block_bytes);
      std::string seen;
      while (!reader.peek(1).empty()) {
        for (const Line& line : reader.take(2))
          seen += std::to_string(line.number).append(line.text);
      }
      CHECK(seen == "1ab3cdefghijk4l");
    }
  }
}

TEST_CASE("a bad input file is refused with its line and the cause", "[cnn]") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"\n", "in.csv:1: the file is empty"},
      {"PK\3\4\0\0"s, "in.csv:1: this is not text"},
      {"1,2\n3,4\n", "in.csv:1: the first line must be the number of matrices, not '1,2'"},
      {"-1\n", "in.csv:1: the first line must be"},
      {"2\n1,2\n3,4\n\n5,6\n",
       "in.csv:5: the file ends after 1 matrices and 1 rows, but line 1 announces 2"},
      {"1\n", "in.csv:1: the file ends after 0 matrices"},
      {"1\n1,2\n3,4\n\n5,6\n7,8\n", "in.csv:5: the data goes on, but line 1 announces 1"},
      {"0\n1,2\n", "in.csv:2: the data goes on"},
      {"1\n1,2\n3,4,5\n", "in.csv:3: this row has 3 numbers, but the first has 2"},
      {"1\n1,2,3,4\n", "in.csv:2: this row has 4 numbers, but the network takes 2 to 3"},
      {"1\n1,2\n3,4x\n", "in.csv:3: number 2 '4x' is not a number"},
      {"1\n1,2\nnan,inf\n", "in.csv:3: number 1 'nan' is not a number"},
      {"1\n1,2\n,4\n", "in.csv:3: number 1 is missing"},
      {"1\n1,2\n\"3,4\n", "in.csv:3: a quote is never closed"},
      {"1\n1,2\n3,--4\n", "in.csv:3: number 2 '--4' is not a number"},
      {"1\n1,2\n3,-\n", "in.csv:3: number 2 '-' is not a number"},
      {in_utf16("1\n1,2\n3,4") + "5", "in.csv:1: its UTF-16 is damaged"},
      {in_utf16("1\n1,2\n3,4").substr(2), "UTF-16 without a byte order mark"},
      {"1\n1\t2\n3\t1,234\n", "in.csv:3: the comma in '1,234' may separate thousands"},
      {"1\n1;2\n1.234;2,5\n", "in.csv:3: the comma in '2,5' may separate thousands, as other"},
      {"1\n1,2\n3,1e39\n", "in.csv:3: number 2 '1e39' is too large for float32"},
  }));
  CHECK_THROWS_WITH(images_in<float>(text), Says(cause));
}

TEST_CASE("a network's shape follows from its rows", "[cnn]") {
  const std::string gap = GENERATE("", "\n");
  const auto network = network_in("1,2,3,4\n" + gap + "5,6,7,8\n" + "1,2,3,4,5,6,7,9\n");
  CHECK((network.shape == Shape{4, 2, 2, 1}));
  CHECK(network.filters == std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8});
  CHECK(network.weights.back() == 9);
  CHECK((network_in("1,2,3,4\n\n1,2,3,4\n1,2,3,4\n").shape == Shape{4, 2, 1, 2}));
}

TEST_CASE("a bad network file is refused with its line and the cause", "[cnn]") {
  const std::string twelve = "1,2,3,4,5,6,7,8,9,10,11,12\n";
  const auto [text, cause] = GENERATE_COPY(table<std::string, std::string>({
      {"", "cnn.csv:1: the file is empty"},
      {"1,2,3,4\n5,6,7,8\n", "cnn.csv:2: all rows are alike"},
      {"1,2,3\n1,2,3,4\n1,2,3,4\n\n" + twelve,
       "cnn.csv:1: this row has 3 numbers, but the other filters have 4"},
      {"1\n1\n1\n\n" + twelve + twelve + "1,2,3",
       "cnn.csv:7: this row has 3 numbers, but the other outputs have 12"},
      {"1,2,3\n\n" + twelve, "cnn.csv:1: a filter of 3 numbers is not square"},
      {"1,2,3,4\n\n" + twelve, "cnn.csv:3: 12 weights do not fit 1 filter"},
      {"1,2,x,4\n", "cnn.csv:1: number 3 'x' is not a number"},
  }));
  CHECK_THROWS_WITH(network_in(text), Says(cause));
}

TEST_CASE("plain rows parse as from_chars does", "[cnn]") {
  assay::Random random(1);
  std::vector<double> written{-0.0, 5e-324, -1.7976931348623157e308};
  while (written.size() < 20'000) {
    written.push_back(
        std::ldexp(random.uniform() - 0.5, static_cast<int>(random.below(200)) - 100));
  }
  std::string text;
  append_row<double>(text, written);
  text.pop_back();
  std::vector<double> read(written.size());
  CHECK(parse_row<double>(text, ',', read).fields == written.size());
  CHECK(read == written);
  CHECK(std::signbit(read[0]));
}

TEST_CASE("numbers are written in the shortest form that reads back", "[cnn]") {
  std::string text;
  append_row<double>(text, std::vector{0.1, -3.0, 0.1 + 0.2, -2.2250738585072014e-308});
  append_row<float>(text, std::vector{0.1F});
  CHECK(text == "0.1,-3,0.30000000000000004,-2.2250738585072014e-308\n0.1\n");
}
