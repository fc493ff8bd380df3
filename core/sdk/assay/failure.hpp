// What a step throws to end its case with a particular status. Any other exception is an `error`.
#pragma once

#include <assay/abi.h>

#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>

// Unless this is instantiated first, nvcc 13.0 with GCC 13 fails on std::string's constructors.
static_assert(std::contiguous_iterator<char*> && std::contiguous_iterator<const char*>);

namespace assay {

class Failure : public std::runtime_error {
 public:
  Failure(assay_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  assay_status status() const { return status_; }

 private:
  assay_status status_;
};

// The message is the arguments streamed together: Wrong("y[", i, "] is ", y[i]).
template <assay_status Status>
struct FailureWith : Failure {
  template <class... Parts>
  explicit FailureWith(const Parts&... parts) : Failure(Status, joined(parts...)) {}

 private:
  template <class... Parts>
  static std::string joined(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
  }
};

using Wrong = FailureWith<ASSAY_WRONG>;
using Infeasible = FailureWith<ASSAY_INFEASIBLE>;
using Skipped = FailureWith<ASSAY_SKIPPED>;
using Error = FailureWith<ASSAY_ERROR>;

}  // namespace assay
