// Finding and erasing. A thread hashes one query; a team of neighbours then reads each of their
// buckets together, so that a bucket costs one access and several are in flight.
#pragma once

#include <cuckoo/gpu/block.cuh>
#include <cuckoo/view.hpp>

namespace cuckoo::detail {

inline constexpr unsigned probe_threads = 256;

// What a bucket shows, in a byte: these flags, and the slot of a hit.
inline constexpr unsigned shows_hit = 0x10;
inline constexpr unsigned shows_room = 0x20;

// So many threads read a bucket, a vector each.
template <class Key>
inline constexpr unsigned team_size = bucket_vectors<Key>;

// The load goes through L1, which serves a frequent query.
template <class Key>
__device__ Vector<Key> load_own_part(const Key* slots, std::uint32_t bucket) {
  const auto* parts = reinterpret_cast<const uint4*>(slots + std::size_t{bucket} * bucket_slots);
  return same_bits<Vector<Key>>(__ldca(parts + threadIdx.x % team_size<Key>));
}

template <bool WantSlot, class Key>
__device__ unsigned shown_by(Vector<Key> part, Key key) {
  unsigned shown = 0;
#pragma unroll
  for (unsigned item = 0; item < part.size; ++item) {
    if (part.items[item] == key)
      shown = shows_hit | (WantSlot ? threadIdx.x % team_size<Key> * part.size + item : 0);
  }
  return part.items[part.size - 1] == marker<Key> ? shown | shows_room : shown;
}

// The whole warp must call this.
template <bool WantSlot, class Key>
__device__ unsigned read_together(const Key* slots, std::uint32_t bucket, Key key) {
  constexpr unsigned team = team_size<Key>;
  Vector<Key> parts[team];
#pragma unroll
  for (unsigned owner = 0; owner < team; ++owner)
    parts[owner] = load_own_part(slots, __shfl_sync(whole_warp, bucket, owner, team));
  unsigned findings[team / 4] = {};
#pragma unroll
  for (unsigned owner = 0; owner < team; ++owner) {
    const Key wanted = __shfl_sync(whole_warp, key, owner, team);
    findings[owner / 4] |= shown_by<WantSlot>(parts[owner], wanted) << owner % 4 * 8;
  }
  unsigned own = findings[0];
  if constexpr (team == 8) {
    const bool is_upper = threadIdx.x % team >= 4;
    own = (is_upper ? findings[1] : own) |
          __shfl_xor_sync(whole_warp, is_upper ? own : findings[1], 4);
  }
  own |= __shfl_xor_sync(whole_warp, own, 1);
  own |= __shfl_xor_sync(whole_warp, own, 2);
  return own >> threadIdx.x % 4 * 8;
}

// The same in one load, if there is a team for each lane that is `asking`. It shows only hits.
template <bool WantSlot, class Key>
__device__ unsigned read_for_few(const Key* slots, unsigned asking, std::uint32_t bucket, Key key) {
  constexpr unsigned team = team_size<Key>;
  struct alignas(2 * sizeof(Key)) Question {
    Key key;
    std::uint32_t bucket;
  };
  __shared__ Question of_warps[probe_threads / 32][32 / team];
  Question* questions = of_warps[threadIdx.x / 32];
  const unsigned lane = threadIdx.x % 32;
  const unsigned rank = __popc(asking & ((1U << lane) - 1));
  __syncwarp();
  if ((asking >> lane & 1) != 0) questions[rank] = {key, bucket};
  __syncwarp();
  const Question question = questions[min(lane / team, __popc(asking) - 1)];
  const unsigned shown = shown_by<WantSlot>(load_own_part(slots, question.bucket), question.key);
  const unsigned first = team * rank % 32;
  const unsigned hits =
      __ballot_sync(whole_warp, (shown & shows_hit) != 0) >> first & ((1U << team) - 1);
  if constexpr (WantSlot) {
    return __shfl_sync(whole_warp, shown, first + (hits == 0 ? 0 : lowest(hits)));
  } else {
    return hits != 0 ? shows_hit : 0;
  }
}

// View::slot_of for a whole warp. The marker is nowhere. Without WantSlot, any slot stands for a
// hit. A thread with nothing to ask reads bucket 0, which costs less than a branch.
template <bool WantSlot, class Key, class Value>
__device__ std::size_t locate_together(const View<Key, Value>& table, Key key) {
  const BucketPair pair = table.buckets_of(key);
  std::uint32_t bucket = key == marker<Key> ? 0 : pair.first;
  unsigned shown = read_together<WantSlot>(table.slots.keys, bucket, key);
  const bool undecided = key != marker<Key> && (shown & shows_hit) == 0 &&
                         (table.has_holes || (shown & shows_room) == 0);
  if (const unsigned asking = __ballot_sync(whole_warp, undecided); asking != 0) {
    const unsigned second =
        __popc(asking) <= 32 / team_size<Key>
            ? read_for_few<WantSlot>(table.slots.keys, asking, pair.second, key)
            : read_together<WantSlot>(table.slots.keys, undecided ? pair.second : 0, key);
    if (undecided) shown = second, bucket = pair.second;
  }
  if ((shown & shows_hit) == 0 || key == marker<Key>) return table.nowhere;
  return std::size_t{bucket} * bucket_slots + shown % bucket_slots;
}

// The two things to do with the slot of query `index`.
template <class Key, class Value>
struct Answer {
  static constexpr bool wants_slot = has_values<Value>;
  std::uint8_t* found;
  Value* values;  // May be null.

  __device__ void operator()(const View<Key, Value>& table, std::size_t index, Key key,
                             std::size_t slot) const {
    const bool is_marker = key == marker<Key> && table.has_marker;
    found[index] = is_marker || slot != table.nowhere;
    if constexpr (has_values<Value>) {
      if (values == nullptr) return;
      values[index] = slot != table.nowhere ? table.slots.values[slot]
                      : is_marker           ? table.marker_value
                                            : Value{};
    }
  }
  __device__ void finish() const {}
};

template <class Key>
struct Erase {
  static constexpr bool wants_slot = true;
  Status* status;
  std::uint32_t erased = 0;

  __device__ void operator()(const View<Key>& table, std::size_t /*index*/, Key key,
                             std::size_t slot) {
    if (key == marker<Key>) note_marker<NoValue>(status, nullptr, 0);
    if (slot == table.nowhere) return;
    // Of several copies of a query, one gets the key back.
    erased += exchange(table.slots.keys + slot, marker<Key>) == key ? 1 : 0;
  }
  __device__ void finish() const { add_together(&status->changed, erased); }
};

template <class Key, class Value, class Action>
__global__ __launch_bounds__(probe_threads) void probe_in_order(View<Key, Value> table,
                                                                const Key* queries,
                                                                std::size_t count, Action act) {
  const std::size_t index = std::size_t{blockIdx.x} * probe_threads + threadIdx.x;
  const Key key = index < count ? __ldcs(queries + index) : marker<Key>;
  const std::size_t slot = locate_together<Action::wants_slot>(table, key);
  if (index < count) act(table, index, key, slot);
  act.finish();
}

}  // namespace cuckoo::detail
