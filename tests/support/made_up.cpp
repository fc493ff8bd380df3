#include "support/made_up.hpp"

#include "common/statistics.hpp"

#include <numeric>

using namespace assay::host;

namespace {

Integers counting(std::size_t count) {
  Integers numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

template <class Row, class Cell>
std::vector<Cell> each(const std::vector<Row>& rows, Cell Row::*member) {
  std::vector<Cell> cells;
  cells.reserve(rows.size());
  for (const Row& row : rows) cells.push_back(row.*member);
  return cells;
}

}  // namespace

Results made_up(const std::vector<MadeUpCase>& cases) {
  Integers owners;
  Reals times_s;
  Texts messages;
  std::vector<Summary> summaries;
  for (const MadeUpCase& one : cases) {
    Reals own;
    for (int sample = 0; one.status == "ok" && sample < one.samples; ++sample) {
      own.push_back(one.median_s * (1 + one.spread * (2.0 * sample / (one.samples - 1) - 1)));
      owners.push_back(std::ssize(summaries));
    }
    times_s.insert(times_s.end(), own.begin(), own.end());
    summaries.push_back(summarize(own));
    messages.emplace_back(one.status == "ok" ? "" : "the cause");
  }
  const std::size_t count = cases.size();
  return {{{"name", "made up"}, {"complete", 1}, {"planned_cases", std::ssize(cases)}},
          {{{"case", "host", "", counting(count)},
            {"plugin", "host", "", Texts(count, "demo")},
            {"variant", "host", "", each(cases, &MadeUpCase::variant)},
            {"seed", "host", "", Integers(count, 1)},
            {"run_chosen", "host", "", Texts(count, "block")},
            {"status", "host", "", each(cases, &MadeUpCase::status)},
            {"message", "host", "", messages},
            {"median_s", "host", "s", each(summaries, &Summary::median)},
            {"ci_low_s", "host", "s", each(summaries, &Summary::ci_low)},
            {"ci_high_s", "host", "s", each(summaries, &Summary::ci_high)},
            {"block", "parameter", "", each(cases, &MadeUpCase::block)},
            {"grid", "parameter", "", each(cases, &MadeUpCase::grid)}}},
          {{{"sample", "host", "", counting(owners.size())},
            {"case", "host", "", owners},
            {"time_s", "host", "s", times_s}}},
          {{{"machine", "host", "", Integers{0}},
            {"cpu", "host", "", Texts{"Abacus"}},
            {"cores", "host", "", Integers{4}}}}};
}

void put_column(Table& table, Column column) {
  drop_column(table, column.name);
  table.columns.push_back(std::move(column));
}

void drop_column(Table& table, const std::string& name) {
  std::erase_if(table.columns, [&](const Column& column) { return column.name == name; });
}

Exit compare_files(const Results& before, const Results& after, const std::string& flags) {
  Sandbox box;
  box.store("old.h5", before);
  box.store("new.h5", after);
  return box.shell("runner compare old.h5 new.h5 " + flags);
}
