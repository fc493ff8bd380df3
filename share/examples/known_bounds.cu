// The example of docs/explaining.md: runs whose bounds are known. Each turns x into y.
#include <assay/plugin.hpp>
#include <assay/support/launch.cuh>
#include <assay/support/random.hpp>

#include <thread>

using Word = std::uint32_t;

// A random cycle through x, and where its first element leads after each number of hops.
struct Hops {
  void setup(assay::Case& c) {
    const auto x = c.make_input<Word>("x", {c.integer("n")});
    c.make_output<Word>("y", {c.integer("hops") > 0 ? c.integer("hops") : c.integer("n")});
    // A linear congruence with a full period.
    const Word step = assay::Random(c.seed()).next32() | 1;
    for (Word at = 0; at < x.size(); ++at) x[at] = (1664525 * at + step) & (x.size() - 1);
  }
  void verify(assay::Case& c) {
    const auto x = c.input<Word>("x");
    const auto y = c.output<Word>("y");
    const bool hops = c.integer("hops") > 0;
    for (std::size_t at = 0; at < y.size(); ++at)
      if (y[at] != x[!hops ? at : at == 0 ? 0 : y[at - 1]]) throw assay::Wrong("at ", at);
  }
};

__global__ void copy(const uint4* x, uint4* y, std::size_t count) {
  if (assay::thread_index() < count) y[assay::thread_index()] = x[assay::thread_index()];
}

__global__ void chase(const Word* x, Word* y, std::size_t hops) {
  Word at = 0;
  for (std::size_t hop = 0; hop < hops; ++hop) y[hop] = at = x[at];
}

struct Copying {
  void setup(assay::Case& c) {
    if (c.integer("hops") > 0) throw assay::Skipped("it only copies, so hops must be 0");
  }
};

template <int Pieces>
struct Copy : Copying {
  void run(assay::Case& c) {
    const auto* x = reinterpret_cast<const uint4*>(c.input<Word>("x").data());
    auto* y = reinterpret_cast<uint4*>(c.output<Word>("y").data());
    const std::size_t count = c.integer("n") / 4 / Pieces;
    for (std::size_t first = 0; first < Pieces * count; first += count)
      assay::launch_threads(copy, count, 256, c.stream(), x + first, y + first, count);
  }
};

struct Memcpy : Copying {
  void run(assay::Case& c) {
    const auto x = c.input<Word>("x");
    cudaMemcpyAsync(c.output<Word>("y").data(), x.data(), x.size_bytes(), cudaMemcpyDefault,
                    c.stream());
  }
};

struct ThroughHost : Copying {
  std::vector<Word> staged;
  void run(assay::Case& c) {
    const auto x = c.input<Word>("x");
    staged.resize(x.size());
    cudaMemcpy(staged.data(), x.data(), x.size_bytes(), cudaMemcpyDefault);
    cudaMemcpy(c.output<Word>("y").data(), staged.data(), x.size_bytes(), cudaMemcpyDefault);
  }
};

struct Dawdle : Copying {
  void run(assay::Case& c) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    Copy<1>().run(c);
  }
};

struct Chase {
  void setup(assay::Case& c) {
    if (c.integer("hops") == 0) throw assay::Skipped("it only follows links, so it needs hops");
  }
  void run(assay::Case& c) {
    const auto y = c.output<Word>("y");
    assay::launch_threads(chase, 1, 1, c.stream(), c.input<Word>("x").data(), y.data(), y.size());
  }
};

ASSAY_PLUGIN(plugin) {
  plugin.workload<Hops>("known_bounds", "Copies an array, or follows the links in it");
  plugin.integer("n", "Words, a power of two", 1 << 26).range(1 << 10, 1 << 30);
  plugin.integer("hops", "Links to follow; 0 for a copy", 0).at_least(0);
  plugin.check("n: 2^12, hops: [0, 33]");
  plugin.variant<Copy<1>>("cuda.copy", "One kernel").gated();
  plugin.variant<Memcpy>("cuda.memcpy", "The driver's copy").gated();
  plugin.variant<Copy<256>>("cuda.pieces", "A string of launches");
  plugin.variant<Copy<256>>("cuda.gated_pieces", "The same, queued ahead").gated();
  plugin.variant<ThroughHost>("cuda.through_host", "Over the bus and back");
  plugin.variant<Dawdle>("cuda.dawdle", "Sleeps first");
  plugin.variant<Chase>("cuda.chase", "One thread follows the links").gated();
}
