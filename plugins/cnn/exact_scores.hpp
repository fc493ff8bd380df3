#pragma once

#include "network.hpp"

#include <vector>

namespace cnn {

// A batch's scores in twice the digits of Real, each with the error that rounding in Real can
// explain.
template <class Real>
class ExactScores {
 public:
  // The batch's own scores are not read. `first_image` is its place in the input, for messages.
  // The network and the images must stay as they are until the last check.
  // Throws assay::Error if the sums are beyond the range of Real.
  ExactScores(const Network<Real>& network, const Batch<Real>& batch, std::size_t first_image = 0);

  // Throws assay::Wrong.
  void check(const Real* scores) const;

  struct Score {
    long double value;
    double magnitude;  // Of all the products that it is made of.
    double tolerance;
  };

 private:
  Network<Real> network_;
  const Real* images_;
  std::size_t outputs_;
  std::size_t first_image_;
  std::vector<Score> scores_;
};

}  // namespace cnn
