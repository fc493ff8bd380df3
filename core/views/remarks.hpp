// What stands under a table: each message and warning once, with the cases that it applies to.
#pragma once

#include "store/table.hpp"

namespace assay::host {

class Remarks {
 public:
  // Messages that differ only in their command to debug are one, and the first command stands.
  void add(std::int64_t number, const std::string& text);
  Names lines() const;

 private:
  struct Remark {
    std::vector<std::int64_t> numbers;
    std::string command;
  };

  Names order_;
  std::map<std::string, Remark> remarks_;
};

// Also given during a sweep. `disturbed_by` and `throttled_by` have commas between the causes.
std::string bound_warning(const std::string& disturbed_by);
Names card_warnings(const std::string& throttled_by, double other_processes);
// Empty if the error, as a multiple of what is allowed, is no more than 1.
std::string timer_warning(double error);

// Reasons to doubt the file's times, and if asked, the cases' messages.
Names remarks_on(const Results& results, bool with_messages, std::size_t most_messages = SIZE_MAX);

}  // namespace assay::host
