// Result files whose times are chosen by the test.
#pragma once

#include "store/table.hpp"
#include "support/sandbox.hpp"

#include <filesystem>

struct MadeUpCase {
  std::int64_t block = 1;  // A parameter that the experiment chose.
  double median_s = 1;
  std::string status = "ok";
  std::string variant = "cpu.a";
  std::int64_t grid = 1;  // A parameter that the plugin worked out; 0 if it never did.
  double spread = 0.01;   // The samples run evenly from 1 - spread to 1 + spread times the median.
  int samples = 9;
};

assay::host::Results made_up(const std::vector<MadeUpCase>& cases);

// Adds the column, or replaces the one of its name.
void put_column(assay::host::Table& table, assay::host::Column column);
void drop_column(assay::host::Table& table, const std::string& name);

// Stores both, and runs `runner compare` on them.
Exit compare_files(const assay::host::Results& before, const assay::host::Results& after,
                   const std::string& flags = "");
