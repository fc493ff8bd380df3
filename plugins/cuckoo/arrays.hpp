// What the workload and the variants agree on: the arrays' names and types.
#pragma once

#include <cuckoo/common.hpp>

#include <assay/case.hpp>

#include <vector>

namespace cuckoo {

enum class Operation : std::uint8_t { insert, lookup, erase };

inline Operation operation_of(const assay::Case& c) {
  const std::string name = c.text("operation");
  return name == "insert"   ? Operation::insert
         : name == "lookup" ? Operation::lookup
                            : Operation::erase;
}

// Calls body(Key{}).
template <class Body>
auto with_key_type(const assay::Case& c, Body body) {
  return c.integer("key_bits") == 32 ? body(std::uint32_t{}) : body(std::uint64_t{});
}

// Queries, and the outputs that take their answers.
struct Questions {
  const char* queries;
  const char* found;
  const char* values;
};

inline constexpr Questions main_questions{"queries", "found", "found_values"};
// A table that has been changed is asked for every key, and then for absent ones. After an
// insertion those are the main questions too, unless the user has brought some.
inline constexpr Questions audit_questions{"audit", "audit_found", "audit_values"};

inline std::vector<Questions> questions_of(const assay::Case& c) {
  const Operation operation = operation_of(c);
  if (operation == Operation::erase || (operation == Operation::insert && c.has("queries_file"))) {
    return {main_questions, audit_questions};
  }
  return {main_questions};
}

// Of the array `keys`, how many are in the table before the timed insertion.
inline std::size_t preloaded(const assay::Case& c) {
  const auto given = static_cast<double>(c.shape("keys")[0]);
  return static_cast<std::size_t>(given * c.real("preload_percent") / 100);
}

// The array that has each key once.
inline const char* distinct_keys(const assay::Case& c) {
  return c.shape("keys")[0] == c.integer("keys") ? "keys" : "distinct_keys";
}

// The table's slots, which are an output unless the timed work leaves them alone.
template <class T>
std::span<T> make_slots(assay::Case& c, const char* name, std::size_t count,
                        std::uint32_t flags = 0) {
  return operation_of(c) == Operation::lookup ? c.make_scratch<T>(name, {count})
                                              : c.make_output<T>(name, {count}, flags);
}

}  // namespace cuckoo
