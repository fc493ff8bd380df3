// Quantities for people: three significant digits and a fitting unit. NaN gives "".
#pragma once

#include <string>

namespace assay::host {

std::string format_number(double value);
std::string format_time(double seconds);                              // 1.23 ms
std::string format_interval(double low_s, double high_s);             // 1.21–1.26 ms
std::string format_rate(double per_second, const char* unit = "");    // 45.6 G/s, 1.20 TB/s
std::string format_quantity(double value, const std::string& units);  // 12.5 mJ, 0.8, 1.20 GB
std::string format_share(double share);                               // 83%
std::string format_ratio(double ratio);                               // 1.052
std::string format_ratio_interval(double low, double high);           // 1.048–1.060
std::string format_duration(double seconds);                          // 2 min 05 s

// Of /cases. The host's columns get words, such as "energy" for run_energy_j. A plugin's keep their
// names.
std::string column_title(const std::string& column);
std::string format_cell(const std::string& column, double value, const std::string& units);
// Of a column that a search minimizes or maximizes: "1.23 ms", "energy 80.1 mJ" or "name 1.2345".
std::string format_objective(const std::string& column, double value);
std::string format_score(const std::string& column, double value);  // Without the name.

}  // namespace assay::host
