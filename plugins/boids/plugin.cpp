// boids: flocking in three dimensions. docs/boids.md describes the problem and the variants.
#include "arrays.hpp"
#include "workload.hpp"

#include <assay/plugin.hpp>
#include <assay/support/host_buffer.hpp>

namespace boids {
namespace {

using assay::Case;

struct OnCpu {
  template <class T>
  using Buffer = assay::HostBuffer<T>;
  static void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
};

using MakeSolver = std::unique_ptr<Solver> (*)(const Case&);

template <class Device, MakeSolver Make>
class Flying {
 public:
  void setup(Case& c) { solver_ = Make(c); }

  void run(Case& c) {
    solver_->advance(flight_of(c), [&](const char* phase) { c.phase(phase); });
  }

  void after_run(Case& c) {
    const std::optional<double> binning_s = solver_->binning_s();
    if (!binning_s) return;
    c.report_phase("binning", *binning_s);
    c.report_phase("rules", c.times().run_s - *binning_s);
  }

  void collect(Case& c) {
    const typename Device::template Buffer<Counts> counts(boids_of(c));
    Flight flight = flight_of(c);
    flight.counts = counts.data();
    replay(*solver_, flight, Device::copy, logbook_of(c));
  }

 private:
  std::unique_ptr<Solver> solver_;
};

std::unique_ptr<Solver> cpu_naive(const Case& c) {
  return make_cpu_naive(rules_of(c), boids_of(c));
}

std::unique_ptr<Solver> cpu_rows(const Case& c) {
  return make_cpu_rows(rules_of(c), boids_of(c), static_cast<int>(c.integer("threads")));
}

#ifdef ASSAY_WITH_CUDA
struct OnGpu {
  template <class T>
  using Buffer = assay::DeviceBuffer<T>;
  static void copy(void* to, const void* from, std::size_t bytes) {
    assay::check_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying the flock");
  }
};

Launch launch_of(const Case& c) {
  return {c.stream(), static_cast<int>(c.integer("block_size"))};
}

std::unique_ptr<Solver> cuda_naive(const Case& c) {
  return make_cuda_naive(rules_of(c), boids_of(c), launch_of(c));
}

template <auto Make>
std::unique_ptr<Solver> cuda_grid(const Case& c) {
  return Make(rules_of(c), boids_of(c), static_cast<int>(c.integer("cells")), launch_of(c));
}

std::unique_ptr<Solver> cuda_rows(const Case& c) {
  if (assay::code_architecture() < 75)
    c.remark("code from before Turing steps crowds without tensor cores, which is slower");
  return make_cuda_rows(rules_of(c), boids_of(c), c.stream());
}
#endif

void declare_parameters(assay::Plugin& plugin) {
  constexpr std::int64_t most_steps = 100'000'000;
  plugin.integer("boids", "How many to place at random", 5000).range(0, max_boids);
  plugin.text("state_file", "CSV to start from: x, y, z, and perhaps vx, vy, vz")
      .input_path()
      .instead_of("boids")
      .restarts();
  plugin
      .real("flock_size",
            "Half a flock's side, or a ball's standard deviation; scene_scale if not given")
      .range(0, largest_length)
      .needs({"boids"})
      .restarts();
  plugin.text("flock_shape", "Of each flock at the start", "cube")
      .choices({"cube", "ball", "sheet"})
      .needs({"flock_size"})
      .restarts();
  plugin.integer("flocks", "How many share the boids", 1)
      .range(1, max_boids)
      .needs({"flock_size"})
      .restarts();
  plugin.integer("strays", "Boids that start anywhere in the cube", 0)
      .range(0, max_boids)
      .needs({"flock_size"})
      .restarts();
  plugin.integer("steps", "Timed steps", 20).range(1, most_steps).counts_steps();
  plugin.integer("warmup_steps", "Untimed steps before them", 0).range(0, most_steps).restarts();
  plugin.real("scene_scale", "Half the side of the cube", 100)
      .range(smallest_length, largest_length)
      .restarts();
  plugin.real("dt", "A boid moves by this times its velocity", 0.2).range(0, largest_length);
  plugin.real("max_speed", "Top speed", 1).range(smallest_length, largest_length);
  const auto rule = [&](const std::string& name, double radius, double weight, const char* term) {
    plugin.real(name + "_radius", "Neighbours are nearer than this", radius)
        .range(smallest_length, largest_length);
    plugin.real(name + "_weight", term, weight).range(-largest_weight, largest_weight);
  };
  rule("cohesion", 5, 0.01, "Of the mean offset to the neighbours");
  rule("separation", 3, 0.1, "Of the summed offsets from the neighbours");
  rule("alignment", 5, 0.1, "Of the neighbours' mean velocity");
  plugin.integer("cells", "Cells that the classic grids search", 8)
      .choices({"8", "27"})
      .per_variant();
  plugin.integer("block_size", "Threads per block in the classic kernels", 128)
      .range(1, 1024)
      .per_variant();
  plugin.threads();
  plugin.integer("trajectory_every", "Keep the state at every so many steps; 0 for never", 0)
      .range(0, most_steps);
  plugin.text("animation", "GIF file to write").output_path();
}

void declare_results(assay::Plugin& plugin) {
  plugin.metric("step_s", "Median time of a run, per step", "s");
  plugin.metric("steps_per_s", "Its inverse", "1/s");
  plugin.metric("mean_neighbours", "Within the largest radius, in the last step");
  plugin.metric("mean_speed", "At the end");
  plugin.metric("alignment", "Length of the mean direction at the end: 1 if all fly one way");
  plugin.metric("borderline", "Verified pairs and wall crossings within rounding of a threshold");
  plugin.metric("animation_s", "Time to draw and write the animation", "s");
  plugin.output("initial_positions", "boids x 3, where timing starts");
  plugin.output("initial_velocities", "boids x 3, where timing starts");
  plugin.output("positions", "boids x 3, at the end");
  plugin.output("velocities", "boids x 3, at the end");
  plugin.output("trajectory", "frames x boids x 3: positions, from where timing starts");
  plugin.output("trajectory_velocities", "frames x boids x 3");
}

}  // namespace
}  // namespace boids

ASSAY_PLUGIN(plugin) {
  using namespace boids;
  plugin.workload<Workload>("boids", "Flocking in three dimensions");
  declare_parameters(plugin);
  declare_results(plugin);
  plugin.carry("positions", "initial_positions");
  plugin.carry("velocities", "initial_velocities");
  plugin.showcase("steps: 1, scene_scale: 40");
  plugin.check("boids: [0, 1, 2, 33, 257], steps: 3, scene_scale: 10");
  plugin.check(
      "boids: 600, steps: 2, scene_scale: [1, 100], cells: 27, block_size: 33, threads: 3");
  plugin.check(
      "boids: 700, steps: 2, scene_scale: 1e5, flock_size: 4, flock_shape: ball, flocks: 2, "
      "strays: 9");
  plugin.check("boids: 100, steps: 5, warmup_steps: 2, trajectory_every: 2, scene_scale: 10");

  plugin.variant<Flying<OnCpu, cpu_naive>>("cpu.naive", "All pairs, on one thread");
  plugin.variant<Flying<OnCpu, cpu_rows>>("cpu.rows", "Rows of thin cells; SIMD and threads")
      .uses({"threads"})
      .preferred();
#ifdef ASSAY_WITH_CUDA
  plugin.variant<Flying<OnGpu, cuda_naive>>("cuda.naive", "All pairs, a thread per boid")
      .uses({"block_size"});
  plugin
      .variant<Flying<OnGpu, cuda_grid<make_cuda_scattered>>>(
          "cuda.scattered", "Thrust sorts indices by cell; boids are read through them")
      .uses({"cells", "block_size"});
  plugin
      .variant<Flying<OnGpu, cuda_grid<make_cuda_coherent>>>(
          "cuda.coherent", "Likewise, with the boids themselves reordered")
      .uses({"cells", "block_size"});
  plugin
      .variant<Flying<OnGpu, cuda_rows>>("cuda.rows",
                                         "Rows of thin cells; tensor cores where they are dense")
      .preferred();
#endif
}
