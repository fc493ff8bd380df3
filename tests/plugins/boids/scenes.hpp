// Flocks that are hard to get right, and ways to fly them.
#pragma once

#include "proof/logbook.hpp"
#include "start/start_state.hpp"

#include <string>
#include <vector>

struct State {
  std::vector<boids::Vec3> positions;
  std::vector<boids::Vec3> velocities;

  std::uint32_t size() const { return static_cast<std::uint32_t>(positions.size()); }
  boids::Flock view() { return {positions.data(), velocities.data()}; }
};

struct Scene {
  std::string name;
  boids::Settings settings;
  State start;

  boids::Rules rules() const { return {settings, boids::largest_component(start.velocities)}; }
};

struct Flown {
  State state;
  std::vector<boids::Counts> counts;
};

// Flies the scene's start for some steps, in place or not.
using Fly = std::function<Flown(const Scene&, int steps, bool in_place)>;
using MakeSolver =
    std::function<std::unique_ptr<boids::Solver>(const boids::Rules&, std::uint32_t)>;

Fly on_cpu(const MakeSolver& make);

Scene random_scene(const std::string& name, std::uint32_t boids, boids::Settings settings);
Scene placed_scene(const std::string& name, std::uint32_t boids, const boids::Placement& placement);
const std::vector<Scene>& hard_scenes();

// The number of boids whose bits or neighbour counts differ.
int differences(const Flown& one, const Flown& other);

// In every hard scene, `fly` must give the same bits as `trusted`.
void check_agreement(const Fly& fly, const Fly& trusted);
