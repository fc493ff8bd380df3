#include "fused/shares.hpp"
#include "problems.hpp"

#include <bit>

using namespace cnn;

namespace {

template <class Real>
void solve_serially(Problem<Real>& problem) {
  make_cpu_serial(problem.network())->infer(problem.batch(), no_phases);
}

}  // namespace

TEST_CASE("a small network gives the scores worked out by hand", "[cnn]") {
  Problem<double> problem({5, 2, 2, 1}, 1);
  problem.pixels = {1,  2,  3,  4,  99, 5,  6,  7,  8,  99, 9,  10, 11,
                    12, 99, 13, 14, 15, 16, 99, 99, 99, 99, 99, 99};
  problem.filters = {0, 1, 0, 0, 3, 0, 0, -1};  // Activations 2, 4, 10, 12 and -3, 1, 13, 17.
  problem.weights = {1, 2, 3, 4, 5, 6, 7, 8};
  solve_serially(problem);
  CHECK(problem.scores[0] == 2 + 8 + 30 + 48 + 0 + 6 + 91 + 136);
  CHECK_NOTHROW(problem.check());
}

TEMPLATE_TEST_CASE("the CPU engines are right for any shape, on any number of threads", "[cnn]",
                   float, double) {
  check_engine<TestType>(solve_serially<TestType>);
  const bool wide = GENERATE(false, true);
  int calls = 0;
  check_engine<TestType>([&](Problem<TestType>& problem) {
    make_cpu_fused(problem.network(), ++calls % 2 == 0 ? 1 : 3, wide)
        ->infer(problem.batch(), no_phases);
  });
}

TEMPLATE_TEST_CASE("the fused CPU engine gives a score the same bits in any batch", "[cnn]", float,
                   double) {
  assay::Random random(sizeof(TestType));
  for (int trial = 0; trial < 16; ++trial) {
    const Shape shape = random_shape(random, 12);
    CAPTURE(shape.input_side, shape.filter_side, shape.filters, shape.outputs);
    Problem<TestType> many(shape, 23);
    Problem<TestType> few(shape, 2);
    make_cpu_fused(many.network(), 1, trial % 2 == 0)->infer(many.batch(), no_phases);
    make_cpu_fused(few.network(), 2, trial % 2 == 0)->infer(few.batch(), no_phases);
    CHECK_NOTHROW(many.check());
    CHECK(std::equal(few.scores.begin(), few.scores.end(), many.scores.begin()));
  }
}

TEST_CASE("the GPU's plan for any shape fits a block, and copies whole words", "[cnn]") {
  assay::Random random(1);
  int unfit = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    const Shape shape = random_shape(random, trial % 2 == 0 ? 100 : largest_side / 2);
    const int shared_bytes = trial % 8 < 4 ? 63 << 10 : 162 << 10;
    const Plan plan(shape, trial % 4 < 2 ? 4 : 8, shared_bytes, trial % 3 == 0);
    const int jobs = plan.tile_rows * plan.tile_columns.value * plan.tile_banks.value;
    const bool is_chunked = plan.chunks.area() > 1;
    const bool aligned = shape.input_side % plan.copy_size == 0 &&
                         (plan.tiles.columns == 1 ||
                          plan.tile_columns.value * shape.filter_side % plan.copy_size == 0) &&
                         (plan.chunks.columns == 1 || plan.chunk.columns % plan.copy_size == 0);
    const bool fits =
        plan.shared_bytes <= shared_bytes && plan.warps <= most_warps &&
        (!is_chunked || (jobs == (plan.warps_share_job ? 1 : plan.warps) && plan.tile_rows == 1));
    unfit += aligned && fits ? 0 : 1;
  }
  CHECK(unfit == 0);
  CHECK(Plan({18, 15, 128, 16}, 8, 63 << 10, true).shared_bytes <= 63 << 10);  // The most weights.
}

TEST_CASE("the GPU's blocks share out every band of every image once", "[cnn]") {
  const Plan plan(lab_shape, 8, 200 << 10, true);
  const std::size_t images = GENERATE(1, 250, 1001, 5000);
  const Shares shares(plan, images, 40);
  std::vector<int> bands(images / plan.images() + 1);
  for (unsigned block = 0; block < shares.blocks; ++block) {
    const Stretch stretch = shares.of_block(block);
    const int own = static_cast<int>(block - stretch.first_block);
    const std::size_t image = stretch.first_image + own / stretch.parts * plan.images();
    REQUIRE(shares.of_image(image).parts == stretch.parts);
    bands.at(image / plan.images()) +=
        std::min(stretch.part_bands, plan.bands() - own % stretch.parts * stretch.part_bands);
  }
  CHECK(bands == std::vector(bands.size(), plan.bands()));
  CHECK((shares.of_block(0).parts == 1) == (images >= 5000));
}

TEMPLATE_TEST_CASE("verification allows for rounding that all leans one way", "[cnn]", float,
                   double) {
  Problem<TestType> problem(lab_shape, 1);
  const auto value = static_cast<TestType>(GENERATE(0.1, 0.7, 1.0 / 3, 1e-14));
  for (auto* values : {&problem.pixels, &problem.filters, &problem.weights})
    std::ranges::fill(*values, value);
  solve_serially(problem);
  CHECK_NOTHROW(problem.check());
  make_cpu_fused(problem.network(), 1)->infer(problem.batch(), no_phases);
  CHECK_NOTHROW(problem.check());
}

TEMPLATE_TEST_CASE("verification finds a lost term, a NaN and a lower precision", "[cnn]", float,
                   double) {
  Problem<TestType> problem(lab_shape, 8);
  Problem<TestType> flawed = problem;
  SECTION("one weight") {
    flawed.weights.back() = 0;
  }
  SECTION("one pixel") {
    flawed.pixels.back() += 5;
  }
  SECTION("NaN") {
    flawed.pixels[0] = NAN;
  }
  SECTION("float32 for float64, and 11 bits for float32") {
    const std::uint32_t kept = sizeof(TestType) == 8 ? ~0U : ~0U << 13;
    for (auto& pixel : flawed.pixels) {
      pixel = std::bit_cast<float>(std::bit_cast<std::uint32_t>(static_cast<float>(pixel)) & kept);
    }
  }
  solve_serially(flawed);
  problem.scores = flawed.scores;
  CHECK_THROWS_WITH(problem.check(), Says("of image"));
}

TEST_CASE("sums that overflow are an error, not a wrong answer", "[cnn]") {
  Problem<float> problem(lab_shape, 2);
  problem.pixels.back() = 3e38F;
  CHECK_THROWS_WITH(problem.check(), Says("image 2 are too large for float32"));
}
