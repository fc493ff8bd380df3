#include "experiment/yaml.hpp"

#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;
using namespace std::string_literals;

namespace {

Node parse(const std::string& text) {
  return parse_yaml(text, {"f.yaml", "", true});
}

}  // namespace

TEST_CASE("aliases and merges are expanded, and a map's own keys win", "[core]") {
  const Node root = parse("---\na: &base {x: 1, y: no}\nb: {<<: *base, x: 2}\nc: *base\n---\n");
  CHECK(root.find("b")->children.size() == 2);
  CHECK(root.find("b")->find("x")->text == "2");
  CHECK(root.find("b")->find("y")->text == "no");
  CHECK(root.find("c")->find("x")->text == "1");
}

TEST_CASE("what yaml-cpp would let through is refused, with its place", "[core]") {
  CHECK_THROWS_WITH(parse("a: 1\nb: 2\na: 3\n"), "f.yaml:3:1: duplicate key 'a'");
  CHECK_THROWS_WITH(parse("a: 1\n---\nb: 2\n"), Says("f.yaml:3:1: a second document"));
  CHECK_THROWS_WITH(parse("a: \"open\nb: 2\n"), "f.yaml:1:4: this quote is never closed");
  CHECK_THROWS_WITH(parse("a: &x !!str \"open\nb: 2\n"), "f.yaml:1:4: this quote is never closed");
  CHECK_THROWS_WITH(parse("a:\n \tb: 2\n"), "f.yaml:2:2: YAML is indented with spaces, not tabs");
  CHECK_THROWS_WITH(parse("a: 'it''s\nb: 2\n"), "f.yaml:1:4: this quote is never closed");
  CHECK_THROWS_WITH(parse("a: &a [*a]\n"), Says("what contains it"));
  CHECK_THROWS_WITH(parse("a:\n\tb: 1\n"), Says("f.yaml:2:1: YAML is indented with spaces"));
  CHECK_THROWS_WITH(parse("a:\u00A01\n"), Says("f.yaml:1:3: this is a no-break space"));
  CHECK_THROWS_WITH(parse("a: [1, 2\n"), Says("not valid YAML"));
  CHECK_THROWS_WITH(parse(", a\n"), Says("not valid YAML"));
  CHECK(parse("a: 'it''s'\nb: \"\\\"\"\nc: 5\" disk\n").children.size() == 3);
}

TEST_CASE("a small file cannot expand without limit", "[core]") {
  CHECK_THROWS_WITH(parse(std::string(100, '[') + std::string(100, ']')), Says("levels deep"));
  std::string bomb = "k0: &k0 [x, x]\n";
  for (int level = 1; level < 30; ++level) {
    bomb += fmt::format("k{0}: &k{0} [*k{1}, *k{1}]\n", level, level - 1);
  }
  CHECK_THROWS_WITH(parse(bomb), Says("what aliases expand to"));
}

TEST_CASE("files read alike however they were saved", "[core]") {
  const Sandbox box;
  const std::string bytes =
      GENERATE("a: é\n"s, "\xEF\xBB\xBF"s + "a: é\r\n", "a: é\r"s,
               "\xFF\xFE\x61\0:\0 \0\xE9\0\r\0\n\0"s, "\xFE\xFF\0a\0:\0 \0\xE9\0\n"s);
  CHECK(read_text_file(box.write("f.yaml", bytes)) == "a: é\n");
  CHECK_THROWS_WITH(read_text_file(box.write("f.yaml", "\0a\0:"s)), Says("byte order mark"));
}

TEST_CASE("a file that cannot be an experiment is named, with the cause", "[core]") {
  const Sandbox box;
  CHECK_THROWS_WITH(read_text_file(box.path("no.yaml")), Says("no.yaml: No such file"));
  CHECK_THROWS_WITH(read_text_file(box.path()), Says("Is a directory"));
  CHECK_THROWS_WITH(read_text_file(box.write("l.yaml", "a: 1\nb: \xE9t\n")),
                    Says("l.yaml:2:4: this is not UTF-8"));
  CHECK_THROWS_WITH(read_text_file(box.write("r.h5", "\x89HDF\r\n")), Says("runner show"));
  CHECK_THROWS_WITH(read_text_file(box.write("big.yaml", std::string(5 << 20, '#'))),
                    Says("4 MiB"));
}
