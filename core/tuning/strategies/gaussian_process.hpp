#pragma once

#include "tuning/strategies/space.hpp"

#include <memory>

namespace assay::host {

// Predicts a score for any point from those of some. Two points are alike by exp(-distance), where
// the distance is a weighted sum of up to three terms for each axis: how far apart their values
// rank, whether they differ at all, and whether just one is a power of two.
class GaussianProcess {
 public:
  explicit GaussianProcess(const Space& space);
  ~GaussianProcess();

  // Moves the weights some steps towards those that explain these scores best.
  void learn(const std::vector<Point>& points, const std::vector<double>& scores, int steps);
  // Points beyond the scores are taken to turn out as predicted, which makes their like less
  // promising.
  void condition(const std::vector<Point>& points, const std::vector<double>& scores);
  // By how much each may be expected to fall below the least score.
  std::vector<float> expected_improvement(const std::vector<Point>& points) const;

 private:
  struct Parts;  // Eigen is slow to compile.
  std::unique_ptr<Parts> parts_;
};

}  // namespace assay::host
