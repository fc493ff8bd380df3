// Times cuCollections on the cases of cuckoo_gpu.yaml and cuckoo_awkward.yaml, each with the best
// of five probing schemes. Clearing the table is not timed. The headers can be had from the wheel
// libcudf-cu12==25.2.2, which needs CUDA 12. With I as its folder libcudf/include:
//
//   nvcc -std=c++17 -O3 -arch=native --expt-extended-lambda --expt-relaxed-constexpr
//        -I $I -I $I/libcudf/rapids -I $I/libcudf/rapids/libcudacxx
//        benchmarks/cuckoo_cuco.cu -o cuckoo_cuco
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/tabulate.h>
#include <cuco/static_map.cuh>
#include <cuco/static_set.cuh>

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>

namespace {

struct Problem {
  std::size_t keys;
  double load;
  std::size_t preloaded = 0;
};

struct Times {
  float insert_ms = INFINITY;
  float hit_ms = INFINITY;
  float miss_ms = INFINITY;
};

// Distinct, and in no order. Number 0 would be the marker of a free slot.
template <class Key>
struct KeyOf {
  std::size_t first = 1;
  __device__ Key operator()(std::size_t index) const {
    Key bits = static_cast<Key>(first + index) * static_cast<Key>(0x9E3779B97F4A7C15);
    bits = (bits ^ (bits >> 15)) * static_cast<Key>(0xBF58476D1CE4E5B9);
    return ~(bits ^ (bits >> 13));
  }
};

template <class Key>
struct PairOf {
  __device__ cuco::pair<Key, Key> operator()(std::size_t index) const {
    return {KeyOf<Key>{}(index), static_cast<Key>(index)};
  }
};

template <class T, class Generator>
thrust::device_vector<T> generated(std::size_t count, Generator generator) {
  thrust::device_vector<T> items(count);
  thrust::tabulate(items.begin(), items.end(), generator);
  return items;
}

template <class Prepare, class Work>
float median_ms(Prepare prepare, Work work) {
  std::array<cudaEvent_t, 2> events{};
  for (cudaEvent_t& event : events) cudaEventCreate(&event);
  std::array<float, 5> times{};
  for (float& time : times) {
    prepare();
    cudaEventRecord(events[0]);
    work();
    cudaEventRecord(events[1]);
    if (cudaEventSynchronize(events[1]) != cudaSuccess) throw std::runtime_error("a kernel failed");
    cudaEventElapsedTime(&time, events[0], events[1]);
  }
  for (cudaEvent_t event : events) cudaEventDestroy(event);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

// `look_up` writes an answer for each query, which is `absent` for a miss.
template <class Key, class Table, class Entries, class Answer, class LookUp>
void time_table(Table& table, const Entries& entries, const Problem& problem, Answer absent,
                LookUp look_up, Times& best) {
  const auto rest = entries.begin() + problem.preloaded;
  const auto preload = [&] {
    table.clear();
    table.insert(entries.begin(), rest);
  };
  const auto insert = [&] { table.insert_async(rest, entries.end()); };
  best.insert_ms = std::min(best.insert_ms, median_ms(preload, insert));

  thrust::device_vector<Answer> answers(problem.keys);
  for (const bool hits : {true, false}) {
    const auto queries = generated<Key>(problem.keys, KeyOf<Key>{hits ? 1 : 1 + problem.keys});
    const auto ask = [&] { look_up(queries.begin(), queries.end(), answers.begin()); };
    float& least_ms = hits ? best.hit_ms : best.miss_ms;
    least_ms = std::min(least_ms, median_ms([] {}, ask));
    const std::size_t missed = thrust::count(answers.begin(), answers.end(), absent);
    if (missed != (hits ? 0 : problem.keys)) throw std::runtime_error("the answers are wrong");
  }
}

template <class Key, bool WithValues, class Scheme>
void time_scheme(const Problem& problem, Times& best) {
  const auto slots = static_cast<std::size_t>(problem.keys / problem.load);
  constexpr Key free = ~Key{0};
  if constexpr (WithValues) {
    cuco::static_map table{slots, cuco::empty_key<Key>{free}, cuco::empty_value<Key>{free},
                           thrust::equal_to<Key>{}, Scheme{}};
    time_table<Key>(
        table, generated<cuco::pair<Key, Key>>(problem.keys, PairOf<Key>{}), problem, free,
        [&](auto... ranges) { table.find_async(ranges...); }, best);
  } else {
    cuco::static_set table{slots, cuco::empty_key<Key>{free}, thrust::equal_to<Key>{}, Scheme{}};
    time_table<Key>(
        table, generated<Key>(problem.keys, KeyOf<Key>{}), problem, false,
        [&](auto... ranges) { table.contains_async(ranges...); }, best);
  }
}

template <class Key, bool WithValues>
void report(const Problem& problem) {
  using Hash = cuco::default_hash_function<Key>;
  Times best;
  time_scheme<Key, WithValues, cuco::double_hashing<2, Hash>>(problem, best);
  time_scheme<Key, WithValues, cuco::double_hashing<4, Hash>>(problem, best);
  time_scheme<Key, WithValues, cuco::double_hashing<8, Hash>>(problem, best);
  if (problem.load < 0.95) {  // Beyond that, a miss would probe thousands of slots.
    time_scheme<Key, WithValues, cuco::linear_probing<1, Hash>>(problem, best);
    time_scheme<Key, WithValues, cuco::linear_probing<4, Hash>>(problem, best);
  }
  std::printf("%4zu %6s %10zu %5.2f %10zu %9.4f %9.4f %9.4f\n", 8 * sizeof(Key),
              WithValues ? "yes" : "no", problem.keys, problem.load, problem.preloaded,
              best.insert_ms, best.hit_ms, best.miss_ms);
}

}  // namespace

int main() {
  std::puts("bits values       keys  load  preloaded insert ms    hit ms   miss ms");
  for (const double load : {0.5, 0.9, 0.99}) report<std::uint32_t, false>({1 << 27, load});
  report<std::uint32_t, true>({1 << 27, 0.9});
  for (const unsigned power : {10, 16, 20, 25}) report<std::uint32_t, false>({1U << power, 0.8});
  for (const double load : {0.8, 1 / 1.05})
    report<std::uint32_t, false>({1 << 25, load, (std::size_t{1} << 25) * 99 / 100});
  report<std::uint64_t, true>({1 << 25, 0.8});
}
