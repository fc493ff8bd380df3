// The columns of the table of cases that hold measurements.
#pragma once

#include "views/view.hpp"

namespace assay::host {

// Each call adds those of its columns that the cases have, and that are not there yet.
class Figures {
 public:
  Figures(Grid& grid, const Table& cases)
      : grid_(grid), cases_(cases), bounds_(upper_bounds(cases)) {}

  void add_median();
  void add_rates();
  void add_resources();
  void add_probed(const Attributes& attributes);
  void add_metrics();
  void add_stored(const std::string& name);

 private:
  using Format = std::function<std::string(double value, std::size_t row)>;

  // `if_bound` comes before a figure that follows from an upper bound.
  void add(const std::string& title, const std::string& name, const Format& format,
           const char* if_bound = "");

  Grid& grid_;
  const Table& cases_;
  Integers bounds_;
  Names added_;
};

}  // namespace assay::host
