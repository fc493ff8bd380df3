// What `show --best` prints.
#pragma once

#include "compare/ranking.hpp"
#include "views/sheet.hpp"
#include "views/view.hpp"

namespace assay::host {

class BestValues {
 public:
  // Throws UsageError unless `name` is a parameter, "seed" or "variant". Refers to `results`.
  BestValues(const Results& results, const std::string& name);

  View view() const;
  Sheet sheet() const;

 private:
  // The cells of a column for each group's winner, runner-up, or all its cases alike.
  Field of_winner(const std::string& column) const;
  Field of_runner_up(const std::string& name, const std::string& column) const;
  Field of_group(const std::string& column) const;

  const Results* results_;
  std::string name_;
  Ranking ranking_;
  Texts leads_;
};

}  // namespace assay::host
