// No setting is silently ignored, and each is shown as it would be typed.
#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

namespace {

std::string filer(const std::string& yaml) {
  return "plugin: filer\nmeasure: {max_samples: 1, disturbed: keep}\n" + yaml;
}

}  // namespace

TEST_CASE_METHOD(Sandbox, "a setting that no case can use is refused", "[files]") {
  const std::string yaml = GENERATE("params: {column: x}", "sweep: {column: [x, y]}",
                                    "cases: [{in: study.yaml}, {column: x}]");
  const Exit exit = sweep(filer(yaml));
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Says("study.yaml:3") && Says("'column' has no effect without 'in'"));
  CHECK_THAT(runner("filer --column x").err, Says("has no effect without 'in'"));
  write("data.txt", "");
  CHECK(sweep(filer("params: {column: x}\ncases: [{n: 2}, {in: data.txt}]")).status == 0);
}

TEST_CASE_METHOD(Sandbox, "exclude applies to what the plugin works out", "[files]") {
  const std::string yaml = filer("sweep: {n: [1, 2, 3]}\nexclude: [{early: 20}, {late: 300}]");
  CHECK_THAT(sweep(yaml, "--dry-run").out, Says("2 cases"));
  CHECK(sweep(yaml).status == 0);
  const Table cases = results().cases;
  CHECK(cases.get<Integers>("n") == Integers{1, 3});
  CHECK(cases.get<Texts>("status") == Texts{"ok", "skipped"});
  CHECK(cases.get<Texts>("message")[1] == "'exclude' rules out its late");
}

TEST_CASE_METHOD(Sandbox, "a rule that picks from an axis means its values as written", "[files]") {
  const std::string axis =
      GENERATE("sweep: {late: [0, 100, 7]}", "cases: [{}, {late: 100}, {late: 7}]");
  CHECK(sweep(filer(axis + "\nexclude: [{late: 100}]")).status == 0);
  CHECK(results().cases.get<Integers>("late") == Integers{100, 7});
  CHECK(results().cases.get<Texts>("status") == Texts{"ok", "ok"});
}

TEST_CASE_METHOD(Sandbox, "tables show true, false, and nothing for what is unset", "[files]") {
  const std::string constant = sweep(filer("")).out;
  CHECK_THAT(constant, Says("flag=false") && !Says("spare"));
  fs::rename(path("out.h5"), path("unset.h5"));
  REQUIRE(sweep(filer("params: {spare: 0}")).status == 0);
  const Exit compared = runner("compare unset.h5 out.h5");
  CHECK_THAT(compared.out + compared.err, Says("spare was unset, is 0"));

  REQUIRE(sweep(filer("cases: [{flag: true}, {spare: 0}]")).status == 0);
  CHECK_THAT(runner("show out.h5 --format markdown").out,
             Says("| 0 |  | true |") && Says("| 1 | 0 | false |"));
  CHECK_THAT(runner("compare out.h5 out.h5").out, Says("true") && Says("false"));
  CHECK_THAT(runner("show out.h5 --best spare").out, Says("unset"));
  CHECK_THAT(runner("show out.h5 --best flag").out, Says("true") && Says("false"));
  CHECK_THAT(runner("show out.h5 --format json").out,
             Says("\"flag\": 1") && Says("\"run_unset\": \"spare\""));
}

TEST_CASE_METHOD(Sandbox, "a check makes way for a user's file", "[files]") {
  write("keys.txt", "5\n6\n");
  CHECK_THAT(runner("check cuckoo --set keys_file=keys.txt --variant cpu").err, !Says("no effect"));
  CHECK_THAT(runner("cuckoo --keys_file keys.txt --distribution strided").err,
             Says("'distribution' has no effect with 'keys_file'"));
}
