#pragma once

#include "views/view.hpp"

namespace assay::host {

// A result file for people: what ran where, a row per case, and each message once. Of a search, it
// has only the best ten.
View summary_of(const Results& results);
// With only these rows, and a few of the messages.
View summary_of(const Results& results, const std::vector<std::size_t>& rows);

inline std::string format_summary(const Results& results) {
  return as_text(summary_of(results));
}

// The study, its machines, and the settings that all its cases share.
Names heading_of(const Results& results);

// A line for each different machine.
Names machines_of(const Results& results);

// "incomplete: 3 of 8 cases", or nothing.
std::string incompleteness(const Results& results);

}  // namespace assay::host
