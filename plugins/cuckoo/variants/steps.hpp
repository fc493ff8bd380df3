// What all the variants do alike.
#pragma once

#include "arrays.hpp"

#include <assay/support/random.hpp>

#include <iomanip>

namespace cuckoo {

// Each sample draws its own hash functions.
inline std::uint64_t build_seed(const assay::Case& c) {
  constexpr std::uint64_t first_build_stream = 2;
  return assay::Random(c.seed(), first_build_stream + c.sample()).next();
}

inline double load_of(const assay::Case& c, std::size_t slots) {
  return static_cast<double>(c.integer("keys")) / static_cast<double>(slots);
}

inline void report_per_key(assay::Case& c, const char* metric, std::size_t bytes) {
  c.report(metric, static_cast<double>(bytes) / static_cast<double>(c.integer("keys")));
}

[[noreturn]] inline void give_up(double load, double threshold, const std::string& scheme,
                                 std::int64_t attempts, std::uint32_t chain) {
  const bool past = load > threshold;
  throw assay::Infeasible(std::setprecision(5), "load ", load, " is ", past ? "past" : "within",
                          " the threshold of ", threshold, " for ", scheme, past ? "; " : ", but ",
                          attempts, attempts == 1 ? " attempt" : " attempts",
                          " with chains of up to ", chain, " failed");
}

// For tables that choose their own size, and only list their keys in `table`.
inline std::size_t keys_to_list(const assay::Case& c) {
  if (c.integer("keys") > c.integer("slots"))
    throw assay::Infeasible("there are more keys than slots");
  return c.integer("keys");
}

}  // namespace cuckoo
