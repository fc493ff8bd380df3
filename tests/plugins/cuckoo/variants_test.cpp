// The plugin as the runner sees it. Where there is a GPU, these cover the CUDA variants too.
#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

TEST_CASE("every variant does every operation that it claims, and skips the rest", "[cuckoo]") {
  Sandbox box;
  const Exit exit = box.sweep(
      "plugin: cuckoo\nmeasure: {max_samples: 1, disturbed: keep}\nparams: {keys: 500, ratio: 1.3, "
      "hit_percent: "
      "40}\n"
      "sweep: {key_bits: [32, 64], values: [false, true]}\n"
      "cases: [{operation: insert, repeats: 900, layout: separate}, {preload_percent: 60},\n"
      "        {operation: lookup, distribution: strided}, {operation: erase}]");
  CAPTURE(exit.out);
  CHECK(exit.status == 0);
  const Table cases = box.results().cases;
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    const std::string& variant = cases.get<Texts>("variant")[row];
    if (cases.get<Texts>("message")[row].starts_with("no GPU")) continue;
    const bool built_once =
        variant == "cpu.serial" || variant == "cuda.atomic" || variant == "cuda.sorted";
    const std::size_t point = row * 16 / cases.rows();
    CAPTURE(row);
    CHECK(cases.get<Texts>("status")[row] == (built_once && point % 8 != 0 ? "skipped" : "ok"));
  }
}

TEST_CASE("the columns hold the size in effect and the true load", "[cuckoo]") {
  Sandbox box;
  const Exit exit = box.sweep(
      "plugin: cuckoo\nvariants: [cpu.serial, cpu.bucketed]\nmeasure: {max_samples: 1, disturbed: "
      "keep}\n"
      "params: {keys: 100, hashes: 4, bound_rule: cudpp}\n"
      "cases: [{ratio: 1.1}, {slots: 400, operation: lookup}, {ratio: 0.5}]");
  CHECK(exit.status == 0);
  const Table cases = box.results().cases;
  CHECK(cases.get<Texts>("status") == Texts{"ok", "ok", "ok", "ok", "skipped", "infeasible"});
  CHECK(cases.get<Integers>("slots") == Integers{110, 110, 400, 400, 50, 50});
  CHECK(cases.get<Reals>("ratio") == Reals{1.1, 1.1, 4, 4, 0.5, 0.5});
  CHECK(cases.get<Reals>("load")[0] == 100.0 / 110);
  CHECK(cases.get<Reals>("load")[1] == 100.0 / 112);
  CHECK(cases.get<Reals>("bytes_per_key")[2] == 16);
  CHECK(cases.get<Reals>("scratch_bytes_per_key")[1] == 4);
  CHECK(cases.get<Integers>("threads")[1] > 0);
}

TEST_CASE("a user's queries are answered in order", "[cuckoo]") {
  Sandbox box;
  box.write("keys.txt", "7\n0\n7\n0xFFFFFFFF\n7\n");
  box.write("asked.csv", "who,id\na,8\nb,7\nc,4294967295\nd,0\ne,7\n");
  const std::string files =
      " --keys_file keys.txt --queries_file asked.csv --queries_column id --found_file out.csv";
  for (const char* how : {"", " cpu.serial", " cpu --operation lookup --values"}) {
    const Exit exit = box.shell(std::string("runner cuckoo") + how + files);
    CAPTURE(how, exit.err);
    CHECK(exit.status == 0);
    CHECK(box.read("out.csv") == "query,found\n8,0\n7,1\n4294967295,1\n0,1\n7,1\n");
    fs::remove(box.path("out.csv"));
  }
  CHECK_THAT(box.shell("runner cuckoo --keys 5" + files).err, Says("alternatives"));
  CHECK_THAT(box.shell("runner cuckoo --keys_column 2").err, Says("no effect without 'keys_file'"));
  CHECK_THAT(box.shell("runner cuckoo --found_file out.csv").err, Says("needs queries"));
  CHECK_THAT(box.shell("runner cuckoo --queries_file keys.txt --found_file ./keys.txt").err,
             Says("would replace queries_file"));
  CHECK_THAT(box.shell("runner cuckoo --key_bits 40").err, Says("32 or 64"));
}

TEST_CASE("a file of keys decides their number and width, and repeats count once", "[cuckoo]") {
  Sandbox box;
  box.write("keys.txt", "5\n0x100000005\n5\n");
  box.write("asked.txt", "5\n6\n0xFFFFFFFF\n0x200000005\n");
  const Exit exit = box.sweep(
      "plugin: cuckoo\nvariants: cpu\nmeasure: {max_samples: 1, disturbed: keep}\n"
      "params: {keys_file: keys.txt, queries_file: asked.txt}\n"
      "sweep: {operation: [insert, lookup, erase]}");
  CHECK(exit.status == 0);
  const Table cases = box.results().cases;
  CHECK(cases.get<Integers>("keys") == Integers{2, 2, 2});
  CHECK(cases.get<Integers>("repeats")[0] == 1);
  CHECK(cases.get<Integers>("key_bits")[0] == 64);
  CHECK(cases.get<Integers>("slots")[0] == 4);
  CHECK(cases.get<Reals>("hit_percent")[0] == 25);
  CHECK(cases.get<Reals>("hits") == Reals{1, 1, 0});
}
