// muparser, in a library that only a search loads. It brings OpenMP's runtime along, which in a
// worker would read its variables, and tie the thread to a core, before the host has had its say.
#pragma once

#include <cstddef>
#include <cstdint>

namespace assay::host {

class Formula {
 public:
  enum class Mistake : std::uint8_t { none, open_bracket, early_end, several_values, other };

  virtual ~Formula() = default;
  // The variables are v0, v1 and so on. Beside muparser's own operators, there are % and @ for
  // floored division, and $ and ~ for the negations of C and of Python.
  virtual Mistake read(const char* text, double* variables, std::size_t count) = 0;
  virtual double value() = 0;
};

}  // namespace assay::host

extern "C" assay::host::Formula* assay_new_formula();
