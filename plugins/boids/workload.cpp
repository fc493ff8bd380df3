#include "workload.hpp"

#include "animation/scene.hpp"
#include "arrays.hpp"
#include "proof/inspect.hpp"
#include "start/start_state.hpp"

#include <assay/support/cores.hpp>
#include <assay/support/stopwatch.hpp>

namespace boids {
namespace {

using assay::Case;

void prepare_animation(Case& c) {
  constexpr std::int64_t usual_frames = 150;
  const std::string extension = std::filesystem::path(c.text("animation")).extension();
  if (extension != ".gif" && extension != ".GIF") {
    throw assay::Error("the animation is a GIF, so its name must end in .gif");
  }
#ifndef ASSAY_WITH_GIF
  throw assay::Error("this build cannot write animations: install giflib and build again");
#endif
  if (c.integer("trajectory_every") == 0) {
    c.set("trajectory_every", (c.integer("steps") + usual_frames - 1) / usual_frames);
  }
}

// The host copies it in too, but only after setup has derived the largest component. In the
// studio, it may be a flock of another size.
void take_from_file(const Case& c, const char* name, std::span<Vec3> into, double limit) {
  const auto numbers = c.from_file<float>(name);
  for (const float number : numbers)
    if (!(std::abs(number) <= limit))
      throw assay::Error(name, " holds ", number, ", which is not within ", limit, " of 0");
  std::copy_n(std::as_bytes(numbers).begin(), std::min(numbers.size_bytes(), into.size_bytes()),
              std::as_writable_bytes(into).begin());
}

Placement placement_of(const Case& c) {
  Placement placement{settings_of(c).scene_scale};
  if (c.has("flock_size")) placement.size = static_cast<float>(c.real("flock_size"));
  if (placement.size > placement.scene_scale)
    throw assay::Skipped("flock_size is more than scene_scale");
  if (c.text("flock_shape") == "ball") placement.shape = FlockShape::ball;
  if (c.text("flock_shape") == "sheet") placement.shape = FlockShape::sheet;
  placement.flocks = static_cast<std::uint32_t>(c.integer("flocks"));
  placement.strays = static_cast<std::uint32_t>(c.integer("strays"));
  return placement;
}

HostFlock starting_flock(Case& c) {
  const Settings settings = settings_of(c);
  HostFlock flock = c.has("state_file") ? read_flock(c.text("state_file"), settings.scene_scale)
                                        : random_flock(boids_of(c), placement_of(c), c.seed());
  c.set("boids", flock.size());
  if (const auto steps = static_cast<int>(c.integer("warmup_steps")); steps > 0) {
    const Rules rules(settings, largest_component({flock.view().velocities, flock.size()}));
    make_cpu_rows(rules, flock.size(), assay::usable_cores())
        ->advance({flock.view(), flock.view(), steps}, [](const char*) {});
  }
  take_from_file(c, "initial_positions", {flock.view().positions, flock.size()},
                 settings.scene_scale);
  take_from_file(c, "initial_velocities", {flock.view().velocities, flock.size()}, largest_length);
  return flock;
}

void report_behaviour(Case& c, const LoggedStep& last, std::uint32_t boids) {
  double neighbours = 0;
  double speeds = 0;
  double headings[3] = {};
  for (std::uint32_t id = 0; id < boids; ++id) {
    neighbours += std::ranges::max(last.counts[id].of);
    const Vec3 v = last.after.velocities[id];
    const double speed = std::hypot(double{v.x}, double{v.y}, double{v.z});
    speeds += speed;
    for (int axis = 0; axis < 3 && speed > 0; ++axis) headings[axis] += v[axis] / speed;
  }
  c.report("mean_neighbours", neighbours / boids);
  c.report("mean_speed", speeds / boids);
  c.report("alignment", std::hypot(headings[0], headings[1], headings[2]) / boids);
}

#ifdef ASSAY_WITH_GIF
void animate(Case& c) {
  constexpr float first_orbit = 0.5F;
  constexpr float orbit_per_frame = 0.004F;
  const assay::Stopwatch watch;
  const Logbook log = logbook_of(c);
  write_gif(c.text("animation"), picture_side, scene_palette(),
            Trajectory::frame_count(steps_of(c), log.trajectory.every),
            [&](std::size_t frame, std::span<std::uint8_t> pixels) {
              draw_scene(settings_of(c), log.trajectory.frame(frame, log.boids), log.boids,
                         first_orbit + orbit_per_frame * static_cast<float>(frame), pixels);
            });
  c.report("animation_s", watch.seconds());
}
#endif

}  // namespace

void Workload::resolve(Case& c) {
  if (c.has("animation")) prepare_animation(c);
}

void Workload::setup(Case& c) {
  HostFlock flock = starting_flock(c);
  const std::uint32_t boids = flock.size();
  copy_flock(flock.view(),
             {vectors(c.make_input<float>("initial_positions", {boids, 3})),
              vectors(c.make_input<float>("initial_velocities", {boids, 3}))},
             boids);
  c.make_input<float>("largest_component", {1}, ASSAY_ON_HOST | ASSAY_DERIVED)[0] =
      largest_component({flock.view().velocities, boids});
  if (c.integer("warmup_steps") > 0 && !c.has("state_file")) warmed_ = std::move(flock);
  c.make_output<float>("positions", {boids, 3}, ASSAY_RUN_ONLY);
  c.make_output<float>("velocities", {boids, 3}, ASSAY_RUN_ONLY);

  constexpr std::uint32_t for_collect = ASSAY_ON_HOST | ASSAY_CHECK_ONLY;
  const std::size_t logged = Logbook::step_numbers(steps_of(c)).size();
  c.make_output<float>("logged_states", {logged, 4, boids, 3}, for_collect);
  c.make_output<std::uint32_t>("logged_counts", {logged, boids, rule_count}, for_collect);
  if (const auto every = static_cast<int>(c.integer("trajectory_every")); every > 0) {
    const std::size_t frames = Trajectory::frame_count(steps_of(c), every);
    c.make_output<float>("trajectory", {frames, boids, 3}, for_collect);
    c.make_output<float>("trajectory_velocities", {frames, boids, 3}, for_collect);
  }
  const double boid_steps = 1.0 * boids * steps_of(c);
  c.declare({.items = boid_steps, .bytes = boid_steps * 2 * sizeof(Boid)});
}

// Warming up again could take minutes. A nudge leaves the flock as it has formed, and changes every
// boid's flight.
void Workload::redraw(Case& c) const {
  if (c.has("state_file")) return;
  const Settings settings = settings_of(c);
  const std::uint32_t boids = boids_of(c);
  const std::span positions(vectors(c.make_input<float>("initial_positions", {boids, 3})), boids);
  if (!warmed_) {
    scatter(positions, placement_of(c), c.seed());
    return;
  }
  std::copy_n(warmed_->view().positions, boids, positions.begin());
  const float reach = std::ranges::min(settings.radius) / 100;
  if (c.draw() != 0) nudge(positions, reach, settings.scene_scale, c.seed());
}

void Workload::verify(Case& c) {
  const Flight flight = flight_of(c);
  const Logbook log = logbook_of(c);
  c.report("borderline",
           static_cast<double>(inspect_flight(rules_of(c), flight.from, flight.to, log, c.seed())));
  if (log.boids > 0 && c.draw() == 0) report_behaviour(c, log.steps.back(), log.boids);
}

void Workload::write_files(Case& c) {
  c.report("step_s", c.times().run_s / steps_of(c));
  c.report("steps_per_s", steps_of(c) / c.times().run_s);
#ifdef ASSAY_WITH_GIF
  if (c.has("animation")) animate(c);
#endif
}

void Workload::show(Case& c, assay::Drawing& drawing) {
  const double wall = c.real("scene_scale");
  drawing.darts("The flock", c.output<float>("positions"), c.output<float>("velocities"), 3,
                {.low = -wall, .high = wall});
}

}  // namespace boids
