#include "explain/energy.hpp"

#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <assay/support/stopwatch.hpp>

#include <mutex>
#include <thread>

using namespace assay::host;

namespace {

// Reset takes 3 ms at 200 W, and run 2 ms at 500 W. Its meter moves every 100 ms.
class Card final : public Subject {
 public:
  void repeat(bool with_run) override {
    work(3e-3, 200);
    if (with_run) work(2e-3, 500);
  }
  double time_again() override { return 2e-3; }
  double gpu_joules() override {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const std::scoped_lock lock(lock_);
    return shown_;
  }

  bool on_gpu() const override { return true; }
  void watch(const Call& /*begin*/, const Call& /*end*/, bool /*as_timed*/) override {}
  void announce(Stage /*stage*/) override {}
  void enqueue_marker() override {}
  std::vector<pid_t> threads() const override { return {}; }
  int cores() const override { return 1; }
  bool is_under_a_profiler() const override { return false; }

 private:
  // It makes up for a late start, so that a busy machine changes nothing on average.
  void work(double seconds, double watts) {
    const double before_s = std::exchange(due_s_, due_s_ + seconds);
    std::this_thread::sleep_for(std::chrono::duration<double>(due_s_ - clock_.seconds()));
    joules_ += seconds * watts;
    const std::scoped_lock lock(lock_);
    if (std::floor(10 * due_s_) > std::floor(10 * before_s)) shown_ = joules_;
  }

  assay::Stopwatch clock_;
  double due_s_ = 0;
  double joules_ = 0;
  std::mutex lock_;
  double shown_ = 0;
};

}  // namespace

TEST_CASE("the energy of a run leaves out that of reset", "[explain]") {
  Card card;
  const Energy energy = energy_of_a_run(card, [&] { return card.gpu_joules(); });
  CHECK(energy.joules == Approx(1).epsilon(0.2));  // With reset it would be 1.6.
  CHECK(energy.watts == Approx(energy.joules / 2e-3));
  CHECK(energy.error > 0);
}

TEST_CASE_METHOD(Sandbox, "the CPU's meter adds up its packages, past their wrapping",
                 "[explain]") {
  CHECK_THROWS_WITH(cpu_meter(path()), Says("RAPL"));
  const Names zones{"package-0", "psys", "package-1"};
  const auto put = [&](std::size_t zone, const char* file, const std::string& text) {
    fs::create_directories(path(fmt::format("intel-rapl:{}", zone)));
    write(fmt::format("intel-rapl:{}/{}", zone, file), text + "\n");
  };
  for (std::size_t zone = 0; zone < zones.size(); ++zone) {
    put(zone, "name", zones[zone]);
    put(zone, "max_energy_range_uj", "10000000");
  }
  CHECK_THROWS_WITH(cpu_meter(path()), Says("chmod a+r"));
  for (std::size_t zone = 0; zone < zones.size(); ++zone) put(zone, "energy_uj", "8000000");
  const Meter meter = cpu_meter(path());
  CHECK(meter() == 0);
  put(0, "energy_uj", "9000000");
  put(1, "energy_uj", "9500000");
  put(2, "energy_uj", "1000000");
  CHECK(meter() == Approx(4));
}
