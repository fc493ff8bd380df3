// The host's side of a CUDA case, with host memory standing in for the GPU.
#include "worker/case/measure.hpp"

#include "protocol/wire.hpp"
#include "support/catch.hpp"
#include "worker/conditions/bandwidth.hpp"

#include <assay/plugin.hpp>

#include <cstring>

using namespace assay::host;

namespace {

// Each run takes a millisecond, a gated one half of that, and a copy a second per byte.
struct FakeGpu : Gpu {
  std::function<double(int run)> stray_s = [](int) { return 0.0; };
  double waited_s = 1e-3;
  bool jams = false;
  std::string capability = "8.6";
  int other_work = 0;                 // For so many askings.
  std::vector<CardState> states{{}};  // The last one stays.
  std::vector<Digest> digests;

  struct FakeTimer : Timer {
    explicit FakeTimer(const FakeGpu& gpu) : gpu(gpu) {}
    void start(bool gate, const Call& load, const Call& ready) override {
      gated = gate;
      load();
      ready();
    }
    void mark() override {}
    Timing stop(const Call& follow, const Call& ended) override {
      follow();
      ended();
      Timing timing;
      timing.seconds = gated ? 5e-4 : 1e-3;
      timing.stray_s = gpu.stray_s(runs++);
      timing.gate_jammed = gated && gpu.jams;
      timing.waited_s = gpu.waited_s;
      return timing;
    }
    const FakeGpu& gpu;
    bool gated = false;
    int runs = 0;
  };

  GpuInfo info() const override {
    GpuInfo card;
    card.name = "Card";
    card.capability = capability;
    return card;
  }
  int ordinal() const override { return 0; }
  void* stream() const override { return nullptr; }
  std::shared_ptr<std::byte> allocate(std::size_t bytes) override {
    const auto memory = std::make_shared<std::vector<std::byte>>(bytes);
    return {memory, memory->data()};
  }
  std::shared_ptr<std::byte> pin(std::shared_ptr<std::byte> memory, Bytes /*part*/) override {
    return memory;
  }
  void fill(Bytes device, std::uint8_t value) override {
    std::memset(device.data(), value, device.size());
  }
  double upload(Bytes host, std::byte* device) override {
    std::memcpy(device, host.data(), host.size());
    return static_cast<double>(host.size());
  }
  double download(Bytes host, const std::byte* device) override {
    std::memcpy(host.data(), device, host.size());
    return static_cast<double>(host.size());
  }
  void enqueue_upload(Bytes host, std::byte* device) override { upload(host, device); }
  void enqueue_read(Bytes /*device*/) override {}
  void enqueue_digests(std::span<const Region> regions) override {
    digests.assign(regions.size(), 0);
    for (std::size_t index = 0; index < regions.size(); ++index) {
      for (std::size_t term = 0; term < regions[index].terms(); ++term)
        digests[index] += regions[index].term(term);
    }
  }
  std::vector<Digest> await_digests() override { return digests; }
  void occupy() override {}
  void synchronize() override {}
  double used_bytes() override { return 0; }
  CardState state() override {
    CardState next = states.front();
    if (states.size() > 1) states.erase(states.begin());
    return next;
  }
  bool has_other_work() override { return other_work-- > 0; }
  std::vector<TimerReading> check_timer() override { return {}; }
  double measure_bandwidth() override { return 0; }
  Peaks measure_peaks() override { return {}; }
  void enqueue_marker() override {}
  double joules() override { return not_a_number; }
  std::unique_ptr<Timer> make_timer(bool /*cold_cache*/) override {
    return std::make_unique<FakeTimer>(*this);
  }
};

int drawn_words = 1;

// The right answer is one of the host's poison patterns.
struct Copying {
  static void setup(assay::Case& c) {
    c.make_input<std::uint8_t>("x", {3})[0] = 0xA5;
    c.make_input<std::uint8_t>("hints", {100}, ASSAY_CHECK_ONLY);
    c.make_output<std::uint8_t>("y", {1});
    c.make_input<std::uint8_t>("notes", {1000}, ASSAY_ON_HOST)[0] = 7;
    c.make_input<std::uint64_t>("drawn", {drawn_words}, ASSAY_ON_HOST)[0] = c.seed();
  }
  static void write_files(assay::Case& c) {
    c.report("whole_s", c.times().upload_s + c.times().run_s + c.times().download_s);
  }
  static void verify(assay::Case& c) {
    if (c.output<std::uint8_t>("y")[0] != 0xA5) throw assay::Wrong("not copied");
  }
};

struct Copy {
  static void run(assay::Case& c) {
    c.output<std::uint8_t>("y")[0] = c.input<std::uint8_t>("x")[0];
  }
};

struct SelfTimed : Copy {
  static void after_run(assay::Case& c) {
    c.report_phase("part", c.times().run_s / c.input<std::uint8_t>("notes")[0]);
    c.report_phase("part", 1);
  }
};

struct Early {
  static void run(assay::Case& c) { c.report_phase("part", 1); }
};

struct Overrun {
  static void run(assay::Case& c) { std::fill_n(c.output<std::uint8_t>("y").data(), 2, 0xA5); }
};

struct Peek : Copy {
  static void after_run(assay::Case& c) {
    if (c.seed() != c.input<std::uint64_t>("drawn")[0]) throw assay::Error("not the draw's seed");
  }
  static void run(assay::Case& c) {
    Copy::run(c);
    c.report("knew_seed", c.seed() == c.input<std::uint64_t>("drawn")[0] ? 1 : 0);
  }
};

struct Idle {
  static void run(assay::Case& /*c*/) {}
};

struct Remarking : Copy {
  static void setup(assay::Case& c) { c.remark("first"); }
  static void after_run(assay::Case& c) { c.remark("each time"); }
};

struct ForAnotherCard {
  static void run(assay::Case& /*c*/) {
    throw std::runtime_error("sort: no kernel image is available for execution on the device");
  }
};

// All that a new measurement takes.
class CheckCounter final : public Probe {
 public:
  CheckCounter(const RunCase& /*request*/, Gpu* /*gpu*/) {}
  void enter(const Position& at) override { checks_ += at.is_check ? 1 : 0; }
  void report(NamedValues& values) override { values.set("run_checks", checks_); }

 private:
  double checks_ = 0;
};

Outcome run_on(FakeGpu& gpu, const char* variant, const Measure& measure = {}) {
  const assay::Plugin described([](assay::Plugin& plugin) {
    plugin.workload<Copying>("copying", "");
    plugin.variant<Copy>("cuda.copy", "");
    plugin.variant<Copy>("cuda.gated", "").gated();
    plugin.metric("whole_s", "");
    plugin.variant<SelfTimed>("cuda.self_timed", "");
    plugin.variant<Early>("cuda.early", "");
    plugin.variant<Overrun>("cuda.overrun", "");
    plugin.metric("knew_seed", "");
    plugin.variant<Peek>("cuda.peek", "");
    plugin.variant<Peek>("cuda.gated_peek", "").gated();
    plugin.variant<Idle>("cuda.idle", "");
    plugin.variant<Remarking>("cuda.remarking", "");
    plugin.variant<ForAnotherCard>("cuda.for_another_card", "");
  });
  const RunCase request{{}, {0, 0, variant, 1, {}}, measure, {"y"}};
  return measure_case(read_plugin_table(described.table()), request,
                      {[&]() -> Gpu& { return gpu; },
                       std::make_shared<Progress>(),
                       [](const Parameters&) {},
                       {},
                       {}});
}

}  // namespace

TEST_CASE("arrays travel to the device and back, and the copies are timed apart", "[core]") {
  FakeGpu gpu;
  const auto outcome = wire::decode<Outcome>(wire::encode(run_on(gpu, "cuda.copy")));
  REQUIRE(outcome.status == Status::ok);
  CHECK(outcome.measurement.times_s == std::vector(6, 1e-3));
  CHECK(outcome.measurement.values.real("upload_s") == 3);
  CHECK(outcome.measurement.values.real("download_s") == 1);
  CHECK(outcome.measurement.saved.at(0).bytes == std::vector{std::byte{0xA5}});
  CHECK(outcome.metrics.at(0) == Approx(4.001));
}

TEST_CASE("each of a variant's remarks is in the message once", "[core]") {
  FakeGpu gpu;
  const Outcome outcome = run_on(gpu, "cuda.remarking");
  CHECK(outcome.status == Status::ok);
  CHECK(outcome.message == "first; each time");
}

TEST_CASE("a card without code to run is told the cure that suits it", "[core]") {
  const auto [capability, cure] = GENERATE(table<std::string, std::string>(
      {{"12.0", "build it on this machine, or with -DCMAKE_CUDA_ARCHITECTURES=120"},
       {"7.0", "build it with CUDA 12, since later versions have dropped this card"},
       {"6.1", "Assay needs 7.0 or later"}}));
  FakeGpu gpu;
  gpu.capability = capability;
  const Outcome outcome = run_on(gpu, "cuda.for_another_card");
  CHECK(outcome.status == Status::error);
  CHECK(outcome.message == "the plugin has no code that the Card (compute capability " +
                               capability + ") can run: " + cure);
}

TEST_CASE("a variant can time its own phases, once the run is over", "[core]") {
  FakeGpu gpu;
  const Outcome outcome = run_on(gpu, "cuda.self_timed");
  REQUIRE(outcome.status == Status::ok);
  CHECK(outcome.measurement.phases.at(0).name == "part");
  CHECK(outcome.measurement.phases.at(0).times_s == std::vector(6, 1e-3 / 7 + 1));
  CHECK_THAT(run_on(gpu, "cuda.early").message, Says("must be reported in after_run"));
}

TEST_CASE("doing nothing is wrong even if the answer equals the poison", "[core]") {
  FakeGpu gpu;
  const Outcome outcome = run_on(gpu, "cuda.idle");
  CHECK(outcome.status == Status::wrong);
  CHECK(outcome.measurement.times_s.empty());
}

TEST_CASE("work that outlasts the timer is an error, but one slow wait is not", "[core]") {
  const Measure measure{.once = GENERATE(false, true)};
  FakeGpu gpu;
  gpu.stray_s = [](int) { return 2e-4; };
  const Outcome outcome = run_on(gpu, "cuda.copy", measure);
  CHECK(outcome.status == Status::error);
  CHECK_THAT(outcome.message, Says("busy for 200 µs after the 1.00 ms"));
  CHECK(outcome.measurement.times_s.empty());

  gpu.stray_s = [](int run) { return run == 0 ? 0.1 : 0; };
  CHECK(run_on(gpu, "cuda.copy", measure).status == Status::ok);
}

TEST_CASE("waiting for a turn on the GPU excuses only a short stay after the timer", "[core]") {
  const auto [waited_s, stray_s, status] = GENERATE(table<double, double, Status>({
      {1e-3, 15e-6, Status::ok},
      {1e-3, 25e-6, Status::error},
      {2e-3, 25e-6, Status::ok},
      {2e-3, 35e-6, Status::error},
      {1.0, 35e-6, Status::ok},
      {1.0, 45e-6, Status::error},
  }));
  CAPTURE(waited_s, stray_s);
  FakeGpu gpu;
  gpu.waited_s = waited_s;
  gpu.stray_s = [stray_s = stray_s](int) { return stray_s; };
  CHECK(run_on(gpu, "cuda.copy").status == status);
}

TEST_CASE("a variant that jams its gate is timed without it", "[core]") {
  FakeGpu gpu;
  CHECK(run_on(gpu, "cuda.gated").measurement.times_s == std::vector(6, 5e-4));
  gpu.jams = true;
  const Outcome outcome = run_on(gpu, "cuda.gated");
  CHECK(outcome.measurement.times_s == std::vector(6, 1e-3));
  CHECK_THAT(outcome.message, Says("remove .gated()"));
}

TEST_CASE("host code gets nothing to work on behind the gate", "[core]") {
  FakeGpu gpu;
  CHECK(run_on(gpu, "cuda.peek").metrics.at(1) == 1);
  CHECK(run_on(gpu, "cuda.gated_peek").metrics.at(1) == 0);
  drawn_words = 100;
  const Outcome outcome = run_on(gpu, "cuda.gated");
  drawn_words = 1;
  CHECK(outcome.measurement.times_s == std::vector(6, 1e-3));
  CHECK_THAT(outcome.message, Says("without the gate") && Says("inputs in host memory"));
}

TEST_CASE("arrays on the device have guards", "[core]") {
  FakeGpu gpu;
  CHECK_THAT(run_on(gpu, "cuda.overrun").message, Says("just past the end of 'y'"));
}

TEST_CASE("the card's worst state during sampling is kept", "[core]") {
  FakeGpu gpu;
  gpu.states = {{1e9, 3e9, {"power cap"}, 3}, {2e9, 2e9, {"temperature", "power cap"}, 1}};
  const NamedValues card = run_on(gpu, "cuda.copy", {.budget_s = 0}).measurement.values;
  CHECK(card.real("run_sm_clock_hz") == 1e9);
  CHECK(card.real("run_memory_clock_hz") == 2e9);
  CHECK(card.text("run_throttled_by") == "power cap,temperature");
  CHECK(card.real("run_other_processes") == 2);
}

TEST_CASE("samples on a hot or shared card are taken again, or give only a bound", "[core]") {
  const auto [cause, other_work, disturbed_by, is_bound] = GENERATE(table<Names, int, Names, bool>({
      {{"power cap"}, 0, {}, false},
      {{}, 1, {}, false},  // Not twice in a row.
      {{}, 2, {"a shared GPU"}, false},
      {{}, 1'000'000, {"a shared GPU"}, true},
      {{"temperature"}, 0, {"a throttled GPU"}, true},
  }));
  CAPTURE(cause, other_work);
  FakeGpu gpu;
  gpu.states = {{1e9, 1e9, cause, 2}};
  gpu.other_work = other_work;
  const Measurement measured =
      run_on(gpu, "cuda.copy", {.budget_s = is_bound ? 0.0 : 60}).measurement;
  CHECK(measured.values.text("run_disturbed_by") == join(disturbed_by, ","));
  CHECK(measured.is_upper_bound == is_bound);
  CHECK(measured.times_s.size() >= 6);
}

TEST_CASE("bandwidth is measured again while the card is shared, or is only a bound", "[core]") {
  FakeGpu gpu;
  gpu.other_work = 6;
  CHECK_FALSE(measure_gpu_bandwidth(gpu).is_lower_bound);
  CHECK(gpu.other_work < 0);
  gpu.states = {{1e9, 1e9, {"temperature"}, 1}};
  CHECK(measure_gpu_bandwidth(gpu).is_lower_bound);
}

TEST_CASE("a probe sees the stages of a case, and adds its values", "[core]") {
  REQUIRE(add_probe<CheckCounter>({{"run_checks", "1"}}));
  FakeGpu gpu;
  const Measurement measured = run_on(gpu, "cuda.copy").measurement;
  probe_kinds().erase("run_checks");
  // Of the first run, and of the one that is saved.
  CHECK(measured.values.real("run_checks") == 2);
}
