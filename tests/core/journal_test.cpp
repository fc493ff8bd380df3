#include "store/builder.hpp"

#include "engine/record/tabulate.hpp"
#include "store/manifest.hpp"
#include "support/catch.hpp"
#include "support/demo_plugin.hpp"
#include "support/sandbox.hpp"
#include "worker/case/measure.hpp"

#include <assay/abi.h>
#include <assay/support/random.hpp>

#include <bit>

using namespace assay::host;

namespace {

struct Recording {
  Sandbox box;
  fs::path path = box.path("out.h5");
  Experiment experiment;
  Table machine = describe_machine({{"demo.so", "", ""}}, {""}, {""}, {});
  assay::Random random{5};
  ResultBuilder builder;

  Recording() {
    builder.attributes = {{"sweep_id", 7}, {"baseline", "cpu.a"}, {"planned_cases", 30}};
    experiment.plugin = demo_plugin();
    experiment.plugin.measured = measured_values();
    builder.add_machines(machine);
    builder.add(tabulate_nothing(experiment, false));
    builder.write(path);
  }

  std::string any_text() {
    const Names pieces{"", "a", " ", "\n", "é", "\"", "%41", " = ", "漢", "\\"};
    std::string text;
    for (auto left = random.below(5); left > 0; --left) text += pieces[random.below(pieces.size())];
    return text;
  }

  Record any_record(std::int64_t number) {
    Record record;
    record.requested = {number, number / 2, number % 2 == 0 ? "cpu.a" : "cpu.b", 1,
                        std::vector<Value>(6)};
    Outcome& outcome = record.outcome;
    outcome.message = any_text();
    outcome.parameters = {static_cast<std::int64_t>(random.next()), any_text(), Value{},
                          std::bit_cast<double>(random.next()),     any_text(), Value{}};
    Measurement& measured = outcome.measurement;
    measured.times_s.resize(random.below(8));
    for (double& time_s : measured.times_s) time_s = random.uniform();
    if (random.below(2) == 0)
      measured.phases = {{fmt::format("p{}", number % 3), measured.times_s}};
    measured.activities.resize(measured.times_s.size() / 3);
    for (Activity& activity : measured.activities) {
      activity.name = any_text();
      if (random.below(2) == 0)
        activity.counters.all = {{"run_dram_use", "", {}, random.uniform()}};
    }
    if (measured.times_s.empty()) outcome.status = Status::wrong;
    if (!measured.times_s.empty())
      measured.saved = {{"table", ASSAY_UINT8, {1}, {std::byte(number)}}};
    return record;
  }

  JournalEntry entry_of(Record record) const {
    JournalEntry entry = tabulate(experiment, {0}, record);
    entry.sweep_id = 7;
    return entry;
  }
};

std::string bytes_of(const Column& column) {
  return encode_entry({0, {{column}}, {}, {}, {}, ""});
}

// Bit for bit, in any order of the columns.
void require_same_columns(const Table& ours, const Table& expected) {
  for (const Column& column : expected.columns) {
    CAPTURE(column.name);
    const bool is_relative = contains(Names{"sample", "kernel", "speedup"}, column.name) ||
                             column.name.ends_with("_share");
    if (!is_relative) REQUIRE((bytes_of(ours.column(column.name)) == bytes_of(column)));
  }
}

}  // namespace

TEST_CASE_METHOD(Recording,
                 "records come back whole, however they were spread over file and journal",
                 "[core]") {
  random = assay::Random(GENERATE(1, 2, 3, 4));
  const auto journal = Journal::acquire(path);
  std::map<std::int64_t, Record> latest;
  for (int step = 0; step < 40; ++step) {
    const std::int64_t number = random.below(30);
    if (latest.contains(number) && latest[number].outcome.status == Status::ok) continue;
    JournalEntry entry = entry_of(latest[number] = any_record(number));
    REQUIRE(journal->append(entry));
    if (random.below(8) > 0) continue;
    ResultBuilder::open(path).write(path);
    if (random.below(2) == 0) journal->clear();  // A runner can die before it gets to this.
  }
  ResultBuilder::open(path).write(path);

  JournalEntry expected;
  for (const auto& [number, record] : latest) {
    append_rows(expected.cases, entry_of(record).cases);
    append_rows(expected.samples, entry_of(record).samples);
    append_rows(expected.kernels, entry_of(record).kernels);
    CHECK(box.saved(number, "table") == Reals(record.outcome.measurement.saved.size(), number));
  }
  require_same_columns(box.results().cases, expected.cases);
  require_same_columns(box.results().samples, expected.samples);
  require_same_columns(box.results().kernels, expected.kernels);
}

TEST_CASE_METHOD(Recording, "a journal that is cut or damaged gives the entries before that",
                 "[core]") {
  const auto journal = Journal::acquire(path);
  std::vector<std::size_t> ends;
  for (int number = 0; number < 3; ++number) {
    JournalEntry entry = entry_of(any_record(number));
    journal->append(entry);
    ends.push_back(box.read("out.h5.journal").size());
  }
  const std::string whole = box.read("out.h5.journal");
  for (std::size_t at = 0; at < whole.size(); at += at < 40 ? 1 : 1 + random.below(300)) {
    const auto before = std::ranges::upper_bound(ends, at) - ends.begin();
    REQUIRE(std::ssize(read_journal(box.write("cut", whole.substr(0, at)))) == before);
    std::string damaged = whole;
    damaged[at] ^= 1;
    if (at >= 16) REQUIRE(std::ssize(read_journal(box.write("damaged", damaged))) == before);
  }
  builder.attributes["sweep_id"] = 8;
  builder.write(path);
  CHECK(read_latest(path).cases.rows() == 0);  // They are another sweep's.
}

TEST_CASE_METHOD(Recording, "an entry with a short column is refused", "[core]") {
  JournalEntry entry = entry_of(any_record(0));
  entry.machines = machine;
  const auto table = GENERATE(&JournalEntry::cases, &JournalEntry::machines);
  (entry.*table).get<Reals>(table == &JournalEntry::cases ? "median_s" : "gpu_bytes_per_s").clear();
  CHECK_THROWS_WITH(builder.add(entry), Says("does not have one value for each row"));
}

TEST_CASE_METHOD(Recording, "a speed-up never spans two machines", "[core]") {
  for (int number = 0; number < 4; ++number) {
    Record record = any_record(number);
    record.outcome.measurement = {};
    record.outcome.measurement.times_s = {1.0 + number};
    if (number == 3) machine.get<Texts>("hostname")[0] += "2";
    JournalEntry entry = entry_of(record);
    entry.machines = machine;
    builder.add(entry);
  }
  const Reals speedups = builder.results().cases.get<Reals>("speedup");
  CHECK(speedups[1] == 0.5);
  CHECK(std::isnan(speedups[3]));
}

TEST_CASE_METHOD(Recording, "a manifest keeps any bytes", "[core]") {
  Manifest manifest{{"\xFF", "x"}};
  for (int entry = 0; entry < 200; ++entry) manifest[any_text()] = any_text();
  CHECK(read_manifest(valid_utf8(manifest_text(manifest))) == manifest);
}

TEST_CASE("an entry has the bytes that journal version 1 lays down", "[core]") {
  const JournalEntry entry{-2,
                           {{{"a", "r", "", Integers{3}}, {"b", "", "s", Texts{"é"}}}},
                           {},
                           {{{"c", "", "", Reals{1}}}},
                           {{"y", ASSAY_UINT8, {1}, {std::byte{9}}}},
                           "i"};
  const auto word = [](std::int64_t value) {
    return std::string(reinterpret_cast<const char*>(&value), 8);
  };
  const auto text = [&](const std::string& bytes) { return word(std::ssize(bytes)) + bytes; };
  const std::string bytes = join({word(-2),
                                  word(2),
                                  text("a"),
                                  text("r"),
                                  text(""),
                                  word(0),
                                  word(1),
                                  word(3),
                                  text("b"),
                                  text(""),
                                  text("s"),
                                  word(2),
                                  word(1),
                                  text("é"),
                                  word(0),
                                  word(1),
                                  text("c"),
                                  text(""),
                                  text(""),
                                  word(1),
                                  word(1),
                                  word(0x3FF0'0000'0000'0000),
                                  word(1),
                                  text("y"),
                                  word(ASSAY_UINT8).substr(0, 4),
                                  word(1),
                                  word(1),
                                  text("\x09"),
                                  text("i")},
                                 "");
  CHECK(encode_entry(entry) == bytes);
  CHECK(encode_entry(decode_entry(bytes)) == bytes);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    REQUIRE_THROWS_WITH(decode_entry(bytes.substr(0, size)), Says("ends too soon"));
  JournalEntry hollow = entry;
  hollow.saved[0].shape = {2};
  CHECK_THROWS_WITH(decode_entry(encode_entry(hollow)), Says("does not fill its shape"));
}
