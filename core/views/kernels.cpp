#include "views/kernels.hpp"

#include "common/units.hpp"
#include "views/summary.hpp"

namespace assay::host {
namespace {

// "64 × 64"; empty for a copy.
std::string extent_text(const Row& row, const std::string& stem) {
  Names sides;
  for (const char* axis : {"_x", "_y", "_z"}) sides.push_back(to_text(row[stem + axis]));
  while (sides.size() > 1 && sides.back() == "1") sides.pop_back();
  return sides[0] == "0" ? "" : join(sides, " × ");
}

// The part of the GPU that is most in use, such as "dram 92%".
std::string busiest_unit_text(const Row& row) {
  std::string text;
  double most = 0;
  for (const Column& column : row.table->columns) {
    if (!column.name.ends_with("_use") || column.name == "sm_use" ||
        !(row.real(column.name) > most))
      continue;
    most = row.real(column.name);
    text = replace_all(column.name, "_use", " ") + format_share(most);
  }
  return text;
}

}  // namespace

View kernels_of(const Results& results) {
  const Table& kernels = results.kernels;
  Grid grid(kernels.rows());
  const auto add = [&](const char* title, char alignment,
                       const std::function<std::string(const Row&)>& cell) {
    grid.add(title, alignment, [&](std::size_t row) { return cell({&kernels, row}); });
  };
  const auto add_amount = [&](const char* title, const char* name, const char* units) {
    const auto amounts = kernels.get_or<Integers>(name, 0);
    add(title, 'r', [&](const Row& row) {
      const auto amount = static_cast<double>(amounts[row.index]);
      return amount > 0 ? format_quantity(amount, units) : "";
    });
  };
  const auto add_share = [&](const char* title, const char* name) {
    add(title, 'r', [&](const Row& row) { return format_share(row.real(name)); });
  };
  constexpr std::size_t longest_name = 48;
  add("case", 'r', [](const Row& row) { return to_text(row["case"]); });
  add("name", 'l', [](const Row& row) { return to_text(row["name"]).substr(0, longest_name); });
  add("gap", 'r',
      [](const Row& row) { return row.real("gap_s") > 0 ? format_time(row.real("gap_s")) : ""; });
  add("time", 'r', [](const Row& row) { return format_time(row.real("time_s")); });
  add_amount("size", "bytes", "B");
  add("grid", 'r', [](const Row& row) { return extent_text(row, "grid"); });
  add("block", 'r', [](const Row& row) { return extent_text(row, "block"); });
  add_amount("registers", "registers", "");
  add_amount("shared", "shared_bytes", "B");
  add_amount("local", "local_bytes", "B");
  add_share("occupancy", "occupancy");
  add_share("achieved", "achieved_occupancy");
  add("DRAM", 'r', [](const Row& row) {
    return format_quantity(row.real("dram_read_bytes") + row.real("dram_written_bytes"), "B");
  });
  add("busiest", 'l', busiest_unit_text);
  add("main stall", 'l', [](const Row& row) {
    return trim(to_text(row["stall_1"]) + " " + format_share(row.real("stall_1_share")));
  });
  return {heading_of(results), grid, {}, fmt::format("{} in all", kernels.rows())};
}

}  // namespace assay::host
