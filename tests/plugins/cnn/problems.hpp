#pragma once

#include "engines.hpp"
#include "exact_scores.hpp"
#include "support/catch.hpp"

#include <assay/support/random.hpp>

#include <cmath>
#include <vector>

template <class Real>
struct Problem {
  Problem(cnn::Shape shape, std::size_t images)
      : shape(shape),
        filters(drawn(shape.filters * shape.taps(), 1)),
        weights(drawn(shape.outputs * shape.activations(), 2)),
        pixels(drawn(images * shape.pixels(), 3)),
        scores(images * shape.outputs, NAN) {}

  cnn::Network<Real> network() const { return {shape, filters.data(), weights.data()}; }
  cnn::Batch<Real> batch() { return {pixels.data(), scores.data(), scores.size() / shape.outputs}; }
  void check() { cnn::ExactScores<Real>(network(), batch()).check(scores.data()); }

  static std::vector<Real> drawn(std::size_t count, std::uint64_t seed) {
    std::vector<Real> values(count);
    assay::Random random(seed);
    for (Real& value : values) value = static_cast<Real>(20 * random.uniform() - 10);
    return values;
  }

  cnn::Shape shape;
  std::vector<Real> filters, weights, pixels, scores;
};

// Small numbers are as likely as large ones.
inline cnn::Shape random_shape(assay::Random& random, int most_side) {
  const auto up_to = [&](int most) {
    return static_cast<int>(std::pow(most + 1, random.uniform()));
  };
  const int filter_side = up_to(most_side);
  const int across = up_to(std::min(most_side / filter_side, 40));
  return {across * filter_side + up_to(filter_side) - 1, filter_side, up_to(200), up_to(100)};
}

inline void no_phases(const char* /*name*/) {}

// solve(problem) fills in the scores. They must be right, and the same a second time.
template <class Real, class Solve>
void check_engine(Solve solve) {
  const std::vector<std::pair<cnn::Shape, std::size_t>> cases{
      {cnn::lab_shape, 0},  {cnn::lab_shape, 1},   {cnn::lab_shape, 7},
      {{1, 1, 1, 1}, 5},    {{28, 7, 17, 3}, 6},   {{23, 3, 13, 11}, 9},
      {{40, 40, 2, 33}, 3}, {{103, 5, 10, 10}, 2}, {{37, 1, 1, 2}, 4}};
  for (const auto& [shape, images] : cases) {
    const int side = shape.input_side;
    const std::size_t count = images;
    CAPTURE(side, count);
    Problem<Real> problem(shape, images);
    Problem<Real> again = problem;
    solve(problem);
    CHECK_NOTHROW(problem.check());
    solve(again);
    CHECK((again.scores == problem.scores));
  }
}
