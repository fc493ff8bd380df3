#include "support/catch.hpp"
#include "views/sheet.hpp"
#include "views/view.hpp"

#include <limits>

using namespace assay::host;

namespace {

std::string written_by(void (*write)(const Sheet&, const TextSink&), const Table& table) {
  std::string text;
  write(sheet_of(table), [&](const std::string& piece) { text += piece; });
  return text;
}

Table one_text(const std::string& text) {
  return {{{"x", "host", "", Texts{text}}}};
}

}  // namespace

TEST_CASE("CSV and JSON keep every digit, and reals stay reals", "[core]") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Table numbers{{{"whole", "host", "", Integers{9007199254740993, -1, 0, 2}},
                       {"real", "host", "", Reals{0.1 + 0.2, 3, not_a_number, infinity}}}};
  CHECK(written_by(write_csv, numbers) ==
        "whole,real\n9007199254740993,0.30000000000000004\n-1,3.0\n0,\n2,inf\n");
  CHECK(written_by(write_json, numbers) == R"([
{"whole": 9007199254740993, "real": 0.30000000000000004},
{"whole": -1, "real": 3.0},
{"whole": 0, "real": null},
{"whole": 2, "real": null}
]
)");
}

TEST_CASE("CSV marks the text that a spreadsheet would run or convert", "[core]") {
  for (const char* text : {"=1+1", " =A1", "+x", "-x", "@SUM(A1)", "\tx", "007", "1e5", "1,2",
                           "3/4", "12:30 pm", "2-Mar", "50%", "TRUE", "#N/A", "'x"}) {
    CHECK(written_by(write_csv, one_text(text)) == fmt::format("x\n\"'{}\"\n", text));
  }
  for (const char* text : {"cpu.serial", "a,b", "two\nlines", "x=1", "float64", "may", "naïve"}) {
    CHECK(written_by(write_csv, one_text(text)) == fmt::format("x\n\"{}\"\n", text));
  }
  CHECK(written_by(write_csv, one_text("a\"b")) == "x\n\"a\"\"b\"\n");
}

TEST_CASE("JSON escapes text, also for use within a script", "[core]") {
  CHECK_THAT(written_by(write_json, one_text("\"\\\n</script>é")),
             Says(R"({"x": "\"\\\u000a\u003c/script>é"})"));
  CHECK_THAT(written_by(write_json, one_text("a\xFF")), !Says("\xFF"));
}

TEST_CASE("Markdown shows text as it is, and leaves out empty columns", "[core]") {
  View view{{"# block_size"}, Grid(1), {"1. *why*", " [more](x)"}, "1 ok"};
  view.grid.add("text", 'l', [](std::size_t) { return "a|b\n<i> _c_"; });
  view.grid.add("empty", 'l', [](std::size_t) { return ""; });
  view.grid.add("time", 'r', [](std::size_t) { return "1.5 ms"; });
  CHECK(as_markdown(view) == R"(- \# block_size

| text | time |
|:--|--:|
| a\|b \<i\> \_c\_ | 1.5 ms |

- 1\. \*why\*
  - \[more\](x)

1 ok
)");
}
