// Sums the neighbours of a warp's 32 boids on tensor cores, from tiles of 32 candidates. One matrix
// product gives each pair's score. The scores' signs, as a matrix of bytes, times the bytes of the
// candidates' words then give the sums, exactly.
#pragma once

#include "rows/score_frame.cuh"

namespace boids {

union GroupStorage {
  uint2 ranges[warp_size];
  uint4 boid_halves[2][warp_size];
  struct {
    uint4 halves[2][warp_size];
    uint4 position_words[warp_size];
    uint4 velocity_words[warp_size];
  } tile;
  std::uint64_t sums[rule_count][4][warp_size + 4];  // Padded against bank conflicts.
};

// Those of this lane's boid, from the storage of the warps that have shared its candidates.
__device__ inline Sums<std::uint64_t> finished_sums(const GroupStorage* storage, int warps) {
  Sums<std::uint64_t> own{};
  for (int warp = 0; warp < warps; ++warp) {
    for (int rule = 0; rule < rule_count; ++rule) {
      const auto& sums = storage[warp].sums[rule];
      for (int axis = 0; axis < 3; ++axis) own.of[rule][axis] += sums[axis][lane_index()];
      own.count[rule] += static_cast<std::uint32_t>(sums[3][lane_index()]);
    }
  }
  return own;
}

// Counts quanta in 32 bits, from zero or, far from there, from a point near the group.
class WordFrame {
 public:
  __device__ WordFrame(const Rules& rules, Vec3 point)
      : quanta_per_length_(rules.quanta_per_length) {
    for (int axis = 0; axis < 3; ++axis) {
      // That far out, all coordinates are whole quanta, and their differences are exact.
      const float quanta = point[axis] * quanta_per_length_;
      origin_[axis] = fabsf(quanta) < 0x1p30F ? 0 : quanta;
    }
  }

  __device__ Words words(Vec3 position) const {
    Words words;
    for (int axis = 0; axis < 3; ++axis) {
      const float quanta = fmaf(position[axis], quanta_per_length_, -origin_[axis]);
      words.of[axis] = __float2int_rn(quanta) ^ 0x80000000U;
    }
    return words;
  }

 private:
  float quanta_per_length_;
  float origin_[3];
};

// The words of 32 candidates, as two matrices: the even and the odd bytes.
struct ByteMatrices {
  uint2 even, odd;

  __device__ void load(const uint4* row) {
    const uint4 columns = load_columns(row);
    even = {__byte_perm(columns.x, columns.y, 0x6420), __byte_perm(columns.z, columns.w, 0x6420)};
    odd = {__byte_perm(columns.x, columns.y, 0x7531), __byte_perm(columns.z, columns.w, 0x7531)};
  }
};

// With two Radii, alignment shares cohesion's.
template <int Radii>
class GroupSums {
 public:
  __device__ GroupSums(GroupStorage& storage, const Rules& rules, const ScoreFrame& frame,
                       const WordFrame& words, const float4* own)
      : storage_(storage), rules_(rules), frame_(frame), words_(words), own_(own) {
    const int lane = lane_index();
    auto& halves = storage.boid_halves;
#pragma unroll
    for (int radius = 0; radius < Radii; ++radius) {
      __syncwarp();
      frame.boid_halves(xyz(*own), rules.radius_squared[radius], halves[0][lane], halves[1][lane]);
      __syncwarp();
      const uint4 first = load_rows(&halves[0][lane]);
      const uint4 second = load_rows(&halves[1][lane]);
      rows_[0][radius] = {first.x, first.y, second.x, second.y};
      rows_[1][radius] = {first.z, first.w, second.z, second.w};
    }
  }

  // Begins a tile, to which each lane gives one candidate.
  __device__ void share(float4 position, float4 velocity) {
    // The fourth word counts. Using w also keeps its register from serving another purpose, which
    // would have to wait for the load.
    const auto counted = [](Words words, float w) {
      return uint4{words.of[0], words.of[1], words.of[2], min(__float_as_uint(w), 1U)};
    };
    const int lane = lane_index();
    auto& tile = storage_.tile;
    __syncwarp();
    frame_.candidate_halves(xyz(position), tile.halves[0][lane], tile.halves[1][lane]);
    tile.position_words[lane] = counted(words_.words(xyz(position)), position.w);
    tile.velocity_words[lane] = counted(velocity_words(rules_, xyz(velocity)), velocity.w);
  }

  // Finds the shared tile's pairs that are within each radius. False if rounding leaves a doubt.
  __device__ bool score() {
    constexpr std::uint32_t two_or_more = 0x40004000;  // The top bit of each exponent.
    const int lane = lane_index();
    const uint4* row = &storage_.tile.halves[lane / 8 % 2][lane / 16 * 8 + lane % 8];
    __syncwarp();
    const uint4 left = load_rows(row);
    const uint4 right = load_rows(row + 16);
    const uint2 columns[4] = {
        {left.x, left.y}, {left.z, left.w}, {right.x, right.y}, {right.z, right.w}};
    std::uint32_t decisive = two_or_more;
#pragma unroll
    for (int matrix = 0; matrix < matrices; ++matrix) {
#pragma unroll
      for (int radius = 0; radius < Radii; ++radius) {
        uint2 s[4];
        for (int eighth = 0; eighth < 4; ++eighth) {
          s[eighth] = multiply_halves(rows_[matrix][radius], columns[eighth]);
          decisive &= s[eighth].x & s[eighth].y;
        }
        within_[matrix][radius] = {sign_bytes(s[0].x, s[1].x), sign_bytes(s[0].y, s[1].y),
                                   sign_bytes(s[2].x, s[3].x), sign_bytes(s[2].y, s[3].y)};
      }
    }
    return __all_sync(whole_warp, decisive == two_or_more);
  }

  // Finds them again, by the other solvers' test. Each lane gives its candidate.
  __device__ void score_exactly(Vec3 candidate) {
    const int lane = lane_index();
    const Vec3 own = xyz(*own_);
    for (auto& of_matrix : within_) {
      for (uint4& bytes : of_matrix) bytes = {};
    }
#pragma unroll 1
    for (int byte = 0; byte < 4; ++byte) {
      const int column = byte / 2 * 8 + lane % 4 * 2 + byte % 2;
      const Vec3 left = from_lane(candidate, column);
      const Vec3 right = from_lane(candidate, column + 16);
#pragma unroll
      for (int matrix = 0; matrix < matrices; ++matrix) {
        const Vec3 upper = from_lane(own, 16 * matrix + lane / 4);
        const Vec3 lower = from_lane(own, 16 * matrix + lane / 4 + 8);
#pragma unroll
        for (int radius = 0; radius < Radii; ++radius) {
          const auto mark = [&](std::uint32_t& bytes, Vec3 boid, Vec3 other) {
            if (squared_distance(boid, other) < rules_.radius_squared[radius])
              bytes |= 0xFFU << 8 * byte;
          };
          uint4& bytes = within_[matrix][radius];
          mark(bytes.x, upper, left);
          mark(bytes.y, lower, left);
          mark(bytes.z, upper, right);
          mark(bytes.w, lower, right);
        }
      }
    }
  }

  // Ends the tile.
  __device__ void add() {
    ByteMatrices positions;
    ByteMatrices velocities;
    positions.load(&storage_.tile.position_words[lane_index()]);
    velocities.load(&storage_.tile.velocity_words[lane_index()]);
#pragma unroll
    for (int rule = 0; rule < rule_count; ++rule) {
      const ByteMatrices& words = rule == alignment ? velocities : positions;
      for (int matrix = 0; matrix < matrices; ++matrix) {
        accumulate_bytes(even_[matrix][rule], within_[matrix][rule % Radii], words.even);
        accumulate_bytes(odd_[matrix][rule], within_[matrix][rule % Radii], words.odd);
      }
    }
  }

  // Leaves the sums in the storage.
  __device__ void finish() const {
    // Each byte was multiplied by -1.
    const auto joined = [](std::int64_t b0, std::int64_t b1, std::int64_t b2, std::int64_t b3) {
      return static_cast<std::uint64_t>(-(b0 + b1 * 0x100 + b2 * 0x10000 + b3 * 0x1000000));
    };
    const int lane = lane_index();
    __syncwarp();
    for (int matrix = 0; matrix < matrices; ++matrix) {
      for (int rule = 0; rule < rule_count; ++rule) {
        const int4 even = even_[matrix][rule];
        const int4 odd = odd_[matrix][rule];
        std::uint64_t* word = &storage_.sums[rule][lane % 4][16 * matrix + lane / 4];
        word[0] = joined(even.x, odd.x, even.y, odd.y);
        word[8] = joined(even.z, odd.z, even.w, odd.w);
      }
    }
    __syncwarp();
  }

 private:
  static constexpr int matrices = 2;  // Of 16 boids each.

  GroupStorage& storage_;
  const Rules& rules_;
  ScoreFrame frame_;
  WordFrame words_;
  const float4* own_;
  uint4 rows_[matrices][Radii];
  uint4 within_[matrices][Radii];
  int4 even_[matrices][rule_count]{};
  int4 odd_[matrices][rule_count]{};
};

}  // namespace boids
