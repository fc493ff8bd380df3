#include "problems.hpp"
#include "support/gpu.hpp"
#include "support/sandbox.hpp"

using namespace cnn;

namespace {

enum class Method : std::uint8_t { layers, own_sums, float64_sums };

template <class Real>
void solve_on_gpu(Problem<Real>& problem, Method method, bool from_host) {
  const auto filters = to_device(problem.filters);
  const auto weights = to_device(problem.weights);
  const Network<Real> network{problem.shape, filters.data(), weights.data()};
  Batch<Real> batch = problem.batch();
  auto engine = method == Method::layers
                    ? make_cuda_layers(network, nullptr)
                    : make_cuda_fused(network, batch.size, nullptr, method == Method::float64_sums);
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
  const Method method = GENERATE(Method::layers, Method::own_sums, Method::float64_sums);
  const bool from_host = GENERATE(false, true);
  check_engine<TestType>(
      [&](Problem<TestType>& problem) { solve_on_gpu(problem, method, from_host); });
}

TEMPLATE_TEST_CASE("the fused GPU engine is right for shapes drawn at random", "[cnn][gpu]", float,
                   double) {
  if (no_gpu()) return;
  assay::Random random(sizeof(TestType));
  for (int trial = 0; trial < 120; ++trial) {
    const Shape shape = random_shape(random, 150);
    CAPTURE(shape.input_side, shape.filter_side, shape.filters, shape.outputs);
    Problem<TestType> problem(shape, 1 + random.below(trial % 8 == 0 ? 150 : 40));
    solve_on_gpu(problem, trial % 3 == 0 ? Method::own_sums : Method::float64_sums, false);
    CHECK_NOTHROW(problem.check());
  }
  // A row of the first is more than one chunk. The second takes several slabs.
  for (Problem<TestType> problem :
       {Problem<TestType>({1203, 601, 3, 2}, 2), {{32, 1, 300, 17}, 230}}) {
    solve_on_gpu(problem, Method::float64_sums, false);
    CHECK_NOTHROW(problem.check());
  }
}

TEMPLATE_TEST_CASE("a score does not depend on how its batch is cut up", "[cnn][gpu]", float,
                   double) {
  if (no_gpu()) return;
  // Blocks take all bands, a group or one, as there are fewer images. The feed cuts them up too.
  const Shape shape = GENERATE(Shape{60, 5, 10, 10}, Shape{20, 4, 20, 40});
  Problem<TestType> whole(shape, 30'003);
  Problem<TestType> in_pieces = whole;
  solve_on_gpu(whole, Method::float64_sums, false);
  CHECK_NOTHROW(whole.check());
  solve_on_gpu(in_pieces, Method::float64_sums, true);
  CHECK((whole.scores == in_pieces.scores));
  for (const std::size_t images : {3, 8000}) {
    Problem<TestType> fewer(shape, images);
    solve_on_gpu(fewer, Method::float64_sums, false);
    CHECK(std::equal(fewer.scores.begin(), fewer.scores.end(), whole.scores.begin()));
  }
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
