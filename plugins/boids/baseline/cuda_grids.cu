// The scattered and coherent grids. In both, threads take the boids in the order of their cells.
#include "baseline/cubic_grid.hpp"
#include "baseline/device_flock.cuh"

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

namespace boids {
namespace {

using assay::DeviceBuffer;

struct Table {
  CubicGrid grid;
  std::uint32_t boids;
  std::uint32_t* cells = nullptr;
  std::uint32_t* order = nullptr;  // For each slot, the index of its boid before sorting.
  CellRange* ranges = nullptr;
};

struct LabelWithCell {
  Table table;
  const Vec3* positions;

  __device__ void operator()(std::uint32_t index) const {
    table.cells[index] = table.grid.cell_of(positions[index]);
    table.order[index] = index;
  }
};

struct FindRanges {
  Table table;

  __device__ void operator()(std::uint32_t slot) const {
    const std::uint32_t cell = table.cells[slot];
    if (slot == 0 || table.cells[slot - 1] != cell) table.ranges[cell].begin = slot;
    if (slot + 1 == table.boids || table.cells[slot + 1] != cell) table.ranges[cell].end = slot + 1;
  }
};

struct StepScattered {
  Rules rules;
  Table table;
  ConstFlock from;
  Results to;

  __device__ void operator()(std::uint32_t slot) const {
    const std::uint32_t id = table.order[slot];
    to.step(rules, from[id], id, [&](auto& around) {
      table.grid.search(table.ranges, from.positions[id], reach_of(rules), [&](std::uint32_t near) {
        const std::uint32_t other = table.order[near];
        around.meet(from.positions[other], from.velocities[other]);
      });
    });
  }
};

struct Reorder {
  Table table;
  ConstFlock from;
  const std::uint32_t* from_ids;  // Null while the boids are in their own order.
  Flock sorted;
  std::uint32_t* sorted_ids;

  __device__ void operator()(std::uint32_t slot) const {
    const std::uint32_t index = table.order[slot];
    sorted.store(slot, from[index]);
    sorted_ids[slot] = from_ids != nullptr ? from_ids[index] : index;
  }
};

struct StepCoherent {
  Rules rules;
  Table table;
  ConstFlock sorted;
  const std::uint32_t* ids;  // Null to leave the boids in the order of their cells.
  Results to;

  __device__ void operator()(std::uint32_t slot) const {
    to.step(rules, sorted[slot], ids != nullptr ? ids[slot] : slot, [&](auto& around) {
      table.grid.search(table.ranges, sorted.positions[slot], reach_of(rules),
                        [&](std::uint32_t near) {
                          around.meet(sorted.positions[near], sorted.velocities[near]);
                        });
    });
  }
};

class GridSolver : public Solver {
 public:
  GridSolver(const Rules& rules, std::uint32_t boids, int cells, Launch launch)
      : rules_(rules),
        launch_(launch),
        spare_(boids),
        table_{{rules, boids, cells}, boids},
        cells_(boids),
        order_(boids),
        ranges_(table_.grid.size()) {
    table_.cells = cells_.data();
    table_.order = order_.data();
    table_.ranges = ranges_.data();
  }

 protected:
  template <class Body>
  void each_boid(Body body) const {
    launch_each(launch_, table_.boids, body);
  }

  void bin(const Vec3* positions) const {
    each_boid(LabelWithCell{table_, positions});
    thrust::sort_by_key(thrust::cuda::par_nosync.on(launch_.stream), table_.cells,
                        table_.cells + table_.boids, table_.order);
    assay::check_cuda(cudaMemsetAsync(ranges_.data(), 0, ranges_.bytes(), launch_.stream),
                      "clearing the cells");
    each_boid(FindRanges{table_});
  }

  Rules rules_;
  Launch launch_;
  DeviceFlock spare_;
  Table table_;

 private:
  DeviceBuffer<std::uint32_t> cells_;
  DeviceBuffer<std::uint32_t> order_;
  DeviceBuffer<CellRange> ranges_;
};

class Scattered : public GridSolver {
 public:
  using GridSolver::GridSolver;

  void advance(const Flight& flight, const BeginPhase& begin_phase) override {
    spare_.alternate(flight, launch_.stream, [&](ConstFlock from, Results to) {
      begin_phase("binning");
      bin(from.positions);
      begin_phase("rules");
      each_boid(StepScattered{rules_, table_, from, to});
    });
  }
};

class Coherent : public GridSolver {
 public:
  using GridSolver::GridSolver;

  // Between steps the boids stay in the order of their cells, so that reordering is local.
  void advance(const Flight& flight, const BeginPhase& begin_phase) override {
    ConstFlock from = flight.from;
    const std::uint32_t* from_ids = nullptr;
    for (int left = flight.steps; left > 0; --left) {
      std::uint32_t* ids = ids_.data() + left % 2 * table_.boids;
      begin_phase("binning");
      bin(from.positions);
      each_boid(Reorder{table_, from, from_ids, spare_.view(), ids});
      begin_phase("rules");
      const bool last = left == 1;
      each_boid(StepCoherent{rules_,
                             table_,
                             spare_.view(),
                             last ? ids : nullptr,
                             {flight.to, last ? flight.counts : nullptr}});
      from = flight.to;
      from_ids = ids;
    }
  }

 private:
  DeviceBuffer<std::uint32_t> ids_{2 * std::size_t{table_.boids}};
};

}  // namespace

std::unique_ptr<Solver> make_cuda_scattered(const Rules& rules, std::uint32_t boids, int cells,
                                            Launch launch) {
  return std::make_unique<Scattered>(rules, boids, cells, launch);
}

std::unique_ptr<Solver> make_cuda_coherent(const Rules& rules, std::uint32_t boids, int cells,
                                           Launch launch) {
  return std::make_unique<Coherent>(rules, boids, cells, launch);
}

}  // namespace boids
