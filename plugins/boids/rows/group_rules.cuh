// The rules on tensor cores, for dense scenes. A warp takes a group of consecutive boids of a row,
// and their common candidates 32 at a time. One matrix product gives each pair's score, its squared
// distance minus the squared radius. The scores' signs, as a matrix of bytes, times the bytes of
// the candidates' words then give the sums, exactly.
#pragma once

#include "rows/bins.cuh"
#include "rows/tensor_ops.cuh"

namespace boids {

constexpr int warps_per_group_block = 4;

// The words of positions are 32-bit integers here, which limits the scene.
inline bool fits_group_rules(const Rules& rules) {
  return rules.scene_scale * rules.quanta_per_length < 0x1p31F;
}

#if __CUDA_ARCH__ >= 900
constexpr int boids_per_matrix = 16;

union GroupStorage {
  uint2 ranges[warp_size];
  uint4 boid_halves[2][warp_size];
  struct {
    uint4 halves[warp_size];
    uint4 position_words[warp_size];
    uint4 velocity_words[warp_size];
  } tile;
  std::uint64_t sums[rule_count][4][warp_size + 4];  // Padded against bank conflicts.
};

__device__ inline int lane_index() {
  return static_cast<int>(threadIdx.x % warp_size);
}

__device__ inline Vec3 from_lane(Vec3 value, int lane) {
  return {__shfl_sync(whole_warp, value.x, lane), __shfl_sync(whole_warp, value.y, lane),
          __shfl_sync(whole_warp, value.z, lane)};
}

constexpr std::uint32_t sign_bit = 0x80000000;

__device__ inline Words absolute_words(const Rules& rules, Vec3 position) {
  const auto word = [&](float coordinate) {
    return __float2int_rn(coordinate * rules.quanta_per_length) ^ sign_bit;
  };
  return {{word(position.x), word(position.y), word(position.z)}};
}

// Of the warp's boids, to within a quantum, which the grid's reach allows for.
__device__ inline Box warp_box(const Rules& rules, Words words) {
  float low[3];
  float high[3];
  const auto coordinate = [&](std::uint32_t word) {
    return static_cast<float>(static_cast<int>(word ^ sign_bit)) * rules.position_quantum;
  };
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = coordinate(__reduce_min_sync(whole_warp, words.of[axis]));
    high[axis] = coordinate(__reduce_max_sync(whole_warp, words.of[axis]));
  }
  return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

// The slots within reach of a group's box, as a single sequence that is dealt out to the lanes.
class GroupCandidates {
 public:
  __device__ GroupCandidates(GroupStorage& storage, const Bins& bins, Vec3 member, const Box& box) {
    const int lane = lane_index();
    SlotRange range{0, 0};
    if (lane < 5 * 5) {
      range =
          bins.grid.within_reach(bins.starts, box, bins.grid.across.cell(member.y) + lane % 5 - 2,
                                 bins.grid.across.cell(member.z) + lane / 5 - 2);
    }
    if (lane == warp_size - 1) range = {bins.boids, bins.boids + padding_slots};
    cub::WarpScan<std::uint32_t>::TempStorage unused;
    std::uint32_t before = 0;
    cub::WarpScan<std::uint32_t>(unused).ExclusiveSum(range.end - range.begin, before);
    size_ = __shfl_sync(whole_warp, before, warp_size - 1);
    // Lane k takes over the k-th range that is not empty.
    const unsigned occupied = __ballot_sync(whole_warp, range.begin != range.end);
    if (range.begin != range.end) {
      storage.ranges[__popc(occupied & ((1U << lane) - 1))] = {before, range.begin - before};
    }
    __syncwarp();
    range_ = lane < __popc(occupied) ? storage.ranges[lane] : uint2{~0U, 0};
  }

  __device__ std::uint32_t size() const { return size_; }

  // This lane's slot among the next 32, which may be in the padding.
  __device__ std::uint32_t next() {
    const int lane = lane_index();
    const unsigned starts_here =
        __reduce_or_sync(whole_warp, __funnelshift_lc(0, 1, range_.x - dealt_));
    const int range = last_range_ + __popc(starts_here & ((2U << lane) - 1));
    const std::uint32_t slot = dealt_ + lane + __shfl_sync(whole_warp, range_.y, range);
    last_range_ += __popc(starts_here);
    dealt_ += warp_size;
    return slot;
  }

 private:
  uint2 range_;  // Its place in the sequence, and what to add to a place for the slot.
  std::uint32_t size_;
  std::uint32_t dealt_ = 0;
  int last_range_ = -1;
};

// Coordinates around the group's centre, scaled so that a boid and a neighbour together are at most
// 700 from it. All rounding in a score near zero then adds up to less than 2. That takes
// tensor cores which add in float32 and round to float16 once, as Hopper's do.
class ScoreFrame {
 public:
  __device__ ScoreFrame(const Box& box, float reach)
      : scale_(__fdividef(700, sqrtf(squared_distance(box.low, box.high)) + reach)),
        shift_{(box.low.x + box.high.x) * -0.5F * scale_, (box.low.y + box.high.y) * -0.5F * scale_,
               (box.low.z + box.high.z) * -0.5F * scale_} {}

  // A score is the product of a boid's row and a candidate's column, of 16 float16 values each:
  //   boid:       -2x -2x  -2y -2y  -2z -2z  U U  |  -2x' -2x'  -2y' -2y'  -2z' -2z'  c c'
  //   candidate:    x  x'    y  y'    z  z'  n n' |    x    x'    y    y'    z    z'  U U
  // A prime marks what float16 left over. n is |candidate|^2 / U, and c is (|boid|^2 - r^2) / U.
  static constexpr float unit = 32768;

  // The first half of the column. The padding's infinities make scores that are positive NaNs.
  __device__ uint4 candidate_halves(Vec3 position) const {
    const Vec3 p = local(position);
    return {split_into_halves(p.x), split_into_halves(p.y), split_into_halves(p.z),
            split_into_halves(squared_length(p) * (1 / unit))};
  }
  __device__ static uint2 column_part(std::uint32_t halves) {
    return {halves, lane_index() % 4 == 3 ? pair_of_halves(unit, unit) : halves};
  }

  // The two halves of the row.
  __device__ void boid_halves(Vec3 position, float radius_squared, uint4& first,
                              uint4& second) const {
    const Vec3 p = local(position);
    const std::uint32_t x = split_into_halves(-2 * p.x);
    const std::uint32_t y = split_into_halves(-2 * p.y);
    const std::uint32_t z = split_into_halves(-2 * p.z);
    const auto twice = [](std::uint32_t pair, int half) {
      return __byte_perm(pair, 0, half == 0 ? 0x1010 : 0x3232);
    };
    const float constant = fmaf(-radius_squared, scale_ * scale_, squared_length(p));
    first = {twice(x, 0), twice(y, 0), twice(z, 0), pair_of_halves(unit, unit)};
    second = {twice(x, 1), twice(y, 1), twice(z, 1), split_into_halves(constant * (1 / unit))};
  }

 private:
  __device__ Vec3 local(Vec3 p) const {
    return {fmaf(p.x, scale_, shift_.x), fmaf(p.y, scale_, shift_.y), fmaf(p.z, scale_, shift_.z)};
  }

  float scale_;
  Vec3 shift_;
};

// The words of 32 candidates, as two matrices: the even and the odd bytes.
struct ByteMatrices {
  __device__ explicit ByteMatrices(uint4 columns)
      : even{__byte_perm(columns.x, columns.y, 0x6420), __byte_perm(columns.z, columns.w, 0x6420)},
        odd{__byte_perm(columns.x, columns.y, 0x7531), __byte_perm(columns.z, columns.w, 0x7531)} {}

  uint2 even, odd;
};

struct Tile {
  Vec3 position;  // Of this lane's candidate.
  uint2 columns[4];
  ByteMatrices positions;
  ByteMatrices velocities;
};

__device__ inline Tile share_tile(GroupStorage& storage, const Rules& rules,
                                  const ScoreFrame& frame, const Boid& candidate) {
  const int lane = lane_index();
  const auto with_count = [](Words words) {
    return uint4{words.of[0], words.of[1], words.of[2], 1};
  };
  auto& tile = storage.tile;
  __syncwarp();
  tile.halves[lane] = frame.candidate_halves(candidate.position);
  tile.position_words[lane] = with_count(absolute_words(rules, candidate.position));
  tile.velocity_words[lane] = with_count(velocity_words(rules, candidate.velocity));
  __syncwarp();
  const uint4 halves = load_rows(&tile.halves[lane]);
  return {candidate.position,
          {frame.column_part(halves.x), frame.column_part(halves.y), frame.column_part(halves.z),
           frame.column_part(halves.w)},
          ByteMatrices(load_columns(&tile.position_words[lane])),
          ByteMatrices(load_columns(&tile.velocity_words[lane]))};
}

// The sums of the 16 boids from lane `first` on. With two Radii, alignment shares cohesion's.
template <int Radii>
class MatrixSums {
 public:
  // From load_rows of both halves of the boids' rows.
  __device__ void set_rows(int radius, uint4 first_halves, uint4 second_halves, int first) {
    rows_[radius] = first == 0
                        ? uint4{first_halves.x, first_halves.y, second_halves.x, second_halves.y}
                        : uint4{first_halves.z, first_halves.w, second_halves.z, second_halves.w};
  }

  __device__ void meet(const Rules& rules, const Tile& tile, Vec3 own, int first) {
    constexpr std::uint32_t two_or_more = 0x40004000;  // The top bit of each exponent.
    uint2 scores[Radii][4];
    std::uint32_t decisive = two_or_more;
    for (int radius = 0; radius < Radii; ++radius) {
      for (int eighth = 0; eighth < 4; ++eighth) {
        scores[radius][eighth] = multiply_halves(rows_[radius], tile.columns[eighth]);
        decisive &= scores[radius][eighth].x & scores[radius][eighth].y;
      }
    }
    if (__any_sync(whole_warp, decisive != two_or_more)) {
      decide_exactly(rules, tile.position, own, first, scores);
    }
    for (int rule = 0; rule < rule_count; ++rule) {
      const uint2* s = scores[rule % Radii];
      const uint4 within{sign_bytes(s[0].x, s[1].x), sign_bytes(s[0].y, s[1].y),
                         sign_bytes(s[2].x, s[3].x), sign_bytes(s[2].y, s[3].y)};
      const ByteMatrices& words = rule == alignment ? tile.velocities : tile.positions;
      accumulate_bytes(even_[rule], within, words.even);
      accumulate_bytes(odd_[rule], within, words.odd);
    }
  }

  __device__ void store(GroupStorage& storage, int first) const {
    // Each byte was multiplied by -1.
    const auto joined = [](std::int64_t b0, std::int64_t b1, std::int64_t b2, std::int64_t b3) {
      return static_cast<std::uint64_t>(b0 * -1 + b1 * -0x100 + b2 * -0x10000 + b3 * -0x1000000);
    };
    for (int rule = 0; rule < rule_count; ++rule) {
      std::uint64_t* sums = &storage.sums[rule][lane_index() % 4][first + lane_index() / 4];
      sums[0] = joined(even_[rule].x, odd_[rule].x, even_[rule].y, odd_[rule].y);
      sums[8] = joined(even_[rule].z, odd_[rule].z, even_[rule].w, odd_[rule].w);
    }
  }

 private:
  // Gives the scores the signs that the other solvers' test would.
  __device__ static void decide_exactly(const Rules& rules, Vec3 candidate, Vec3 own, int first,
                                        uint2 (&scores)[Radii][4]) {
    const Vec3 upper = from_lane(own, first + lane_index() / 4);
    const Vec3 lower = from_lane(own, first + lane_index() / 4 + 8);
#pragma unroll
    for (int eighth = 0; eighth < 4; ++eighth) {
      const Vec3 left = from_lane(candidate, 8 * eighth + lane_index() % 4 * 2);
      const Vec3 right = from_lane(candidate, 8 * eighth + lane_index() % 4 * 2 + 1);
      for (int radius = 0; radius < Radii; ++radius) {
        const auto signs = [&](Vec3 boid) {
          const float limit = rules.radius_squared[radius];
          return (squared_distance(boid, left) < limit ? sign_bit >> 16 : 0) |
                 (squared_distance(boid, right) < limit ? sign_bit : 0);
        };
        scores[radius][eighth] = {signs(upper), signs(lower)};
      }
    }
  }

  uint4 rows_[Radii];
  int4 even_[rule_count]{};
  int4 odd_[rule_count]{};
};
#endif

template <int Matrices, int Radii, int MinBlocks>
__global__ void __launch_bounds__(warps_per_group_block* warp_size, MinBlocks)
    step_in_groups([[maybe_unused]] Rules rules, [[maybe_unused]] Bins bins,
                   [[maybe_unused]] Destination to) {
#if __CUDA_ARCH__ >= 900
  __shared__ GroupStorage all_storage[warps_per_group_block];
  GroupStorage& storage = all_storage[threadIdx.x / warp_size];
  const int lane = lane_index();
  await_previous_kernel();
  clock_binning(bins, false);
  if (thread_index() / warp_size >= bins.totals->groups) return;
  const SlotRange group = bins.groups[thread_index() / warp_size];
  const std::uint32_t slot =
      min(group.begin + lane, group.end - 1);  // Spare lanes repeat the last.
  const Vec3 own = xyz(bins.positions[slot]);
  const Box box = warp_box(rules, absolute_words(rules, own));
  GroupCandidates candidates(storage, bins, own, box);
  Boid fetched = bins.boid_in(candidates.next());

  const ScoreFrame frame(box, bins.grid.reach);
  MatrixSums<Radii> matrices[Matrices];
#pragma unroll
  for (int radius = 0; radius < Radii; ++radius) {
    auto& rows = storage.boid_halves;
    __syncwarp();
    frame.boid_halves(own, rules.radius_squared[radius], rows[0][lane], rows[1][lane]);
    __syncwarp();
    const uint4 first = load_rows(&rows[0][lane]);
    const uint4 second = load_rows(&rows[1][lane]);
    for (int m = 0; m < Matrices; ++m)
      matrices[m].set_rows(radius, first, second, m * boids_per_matrix);
  }
  for (auto left = static_cast<int>(candidates.size()); left > 0; left -= warp_size) {
    const Tile tile = share_tile(storage, rules, frame, fetched);
    if (left > warp_size) fetched = bins.boid_in(candidates.next());
#pragma unroll
    for (int m = 0; m < Matrices; ++m) matrices[m].meet(rules, tile, own, m * boids_per_matrix);
  }

  __syncwarp();
  for (int m = 0; m < Matrices; ++m) matrices[m].store(storage, m * boids_per_matrix);
  __syncwarp();
  if (group.begin + lane >= group.end) return;
  Sums<std::uint64_t> sums;
  for (int rule = 0; rule < rule_count; ++rule) {
    for (int axis = 0; axis < 3; ++axis) sums.of[rule][axis] = storage.sums[rule][axis][lane];
    sums.count[rule] = static_cast<std::uint32_t>(storage.sums[rule][3][lane]);
  }
  const Boid next =
      stepped(rules, {own, xyz(bins.velocities[slot])}, absolute_words(rules, own), sums);
  deliver(bins, to, slot, next, sums.others());
#endif
}

}  // namespace boids
