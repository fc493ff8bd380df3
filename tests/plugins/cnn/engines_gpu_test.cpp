#include "problems.hpp"
#include "support/gpu.hpp"
#include "support/sandbox.hpp"

using namespace cnn;

namespace {

template <class Real>
void solve_on_gpu(Problem<Real>& problem, bool fused, bool from_host) {
  const auto filters = to_device(problem.filters);
  const auto weights = to_device(problem.weights);
  const Network<Real> network{problem.shape, filters.data(), weights.data()};
  Batch<Real> batch = problem.batch();
  auto engine = fused ? make_cuda_fused(network, problem.filters.data(), batch.size, nullptr)
                      : make_cuda_layers(network, nullptr);
  if (from_host) {
    engine = make_host_feed(std::move(engine), problem.shape, batch, nullptr);
    engine->infer(batch, no_phases);
    assay::check_cuda(cudaDeviceSynchronize(), "inference");
    return;
  }
  const auto pixels = to_device(problem.pixels);
  const auto scores = to_device(problem.scores);
  engine->infer({pixels.data(), scores.data(), batch.size}, no_phases);
  problem.scores = to_host(scores);
}

}  // namespace

TEMPLATE_TEST_CASE("the GPU engines are right for any shape, from either memory", "[cnn][gpu]",
                   float, double) {
  if (no_gpu()) return;
  const bool fused = GENERATE(false, true);
  const bool from_host = GENERATE(false, true);
  check_engine<TestType>(
      [&](Problem<TestType>& problem) { solve_on_gpu(problem, fused, from_host); });
}

TEMPLATE_TEST_CASE("a score does not depend on how its batch is cut up", "[cnn][gpu]", float,
                   double) {
  if (no_gpu()) return;
  Problem<TestType> whole(lab_shape,
                          1803);  // Several rounds for each block, and pieces for the feed.
  Problem<TestType> in_pieces = whole;
  solve_on_gpu(whole, true, false);
  CHECK_NOTHROW(whole.check());
  solve_on_gpu(in_pieces, true, true);
  CHECK((whole.scores == in_pieces.scores));
}

TEST_CASE("the tool takes a file through the GPU in chunks", "[cnn][gpu]") {
  if (no_gpu()) return;
  Sandbox box;
  REQUIRE(box.shell("runner cnn cpu --images 450 --write_cnn n --write_input i --output_file e")
              .status == 0);
  for (const std::string variant : {"cuda.fused", "cuda.layers"}) {
    const Exit exit = box.shell("runner cnn " + variant + " n i o --expected_file e");
    CHECK(exit.status == 0);
    CHECK_THAT(exit.out, Says("microseconds of actual work done") && Says(variant + ": ok"));
  }
}
