// Whatever ends a sweep, each case that it announced is kept, unchanged.
#include "store/builder.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <assay/support/random.hpp>

#include <csignal>
#include <thread>

using namespace assay::host;

namespace {

// HDF5 never frees a file that it could not write.
constexpr const char* allow_leaks = "export ASAN_OPTIONS=detect_leaks=0";

constexpr const char* resume_command =
    "runner s.yaml -o out.h5 --resume --plugin-dir \"$FIXTURES\"";

// Case i has n = first + i, and saves 2, 4, ... 2n.
void write_doubling_sweep(const Sandbox& box, int first, int cases) {
  box.write("s.yaml", fmt::format("plugin: faulty\nvariants: cpu.good\nsave: y\n"
                                  "sweep: {{n: {{from: {}, to: {}, step: 1}}}}\n"
                                  "measure: {{min_samples: 3, max_samples: 3}}",
                                  first, first + cases - 1));
}

std::size_t count_announced(const std::string& log) {
  return std::ranges::count_if(split(log, '\n'), [](auto& line) { return line.starts_with('['); });
}

// Remembers the samples, to see that later versions of the file begin with the same ones.
struct Witness {
  void look(const Sandbox& box, const Exit& exit) {
    const std::size_t promised = times_s.size() / 3 + count_announced(exit.err);
    if (promised == 0 && !fs::exists(box.path("out.h5"))) return;
    box.results();  // It opens as it is.
    const Results latest = read_latest(box.path("out.h5"));
    const auto& now = latest.samples.get<Reals>("time_s");
    REQUIRE(latest.cases.rows() >= promised);
    REQUIRE(now.size() == 3 * latest.cases.rows());
    REQUIRE(std::equal(times_s.begin(), times_s.end(), now.begin()));
    times_s = now;
  }

  void see_it_finish(Sandbox& box, int first, int cases) {
    const Exit exit = box.shell(resume_command);
    REQUIRE(exit.status == 0);
    CHECK(times_s.size() / 3 + count_announced(exit.err) == static_cast<std::size_t>(cases));
    look(box, exit);
    for (int number = 0; number < cases; ++number) {
      const Reals y = box.saved(number, "y");
      REQUIRE((std::ssize(y) == first + number && y.back() == 2 * (first + number)));
    }
    CHECK(box.shell("ls -A").out == "out.h5\ns.yaml\nstderr\nstdout\n");
  }

  Reals times_s;
};

void kill_repeatedly(int kills) {
  constexpr int cases = 600;
  assay::Random random(7);
  while (kills > 0) {
    Sandbox box;
    write_doubling_sweep(box, 4, cases);
    Witness witness;
    for (bool is_done = false; !is_done && kills > 0;) {
      const pid_t runner = box.start(std::string("exec ") + resume_command);
      // By progress rather than the clock, so that slow machines are hit at all stages too.
      const std::size_t lines = random.below(4) == 0 ? 0 : random.below(cases / 4);
      const assay::Stopwatch watch;
      while (!fs::exists(box.path("out.h5.journal")) && watch.seconds() < 30 &&
             box.read("stdout").empty()) {
        std::this_thread::yield();
      }
      while (count_announced(box.read("stderr")) < lines && box.read("stdout").empty()) {
        REQUIRE(watch.seconds() < 60);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
      std::this_thread::sleep_for(
          std::chrono::microseconds(random.below(lines == 0 ? 150'000 : 5000)));
      kill(random.below(2) == 0 ? runner : -runner, SIGKILL);
      const Exit exit = box.wait();
      witness.look(box, exit);
      is_done = exit.status != 128 + SIGKILL;
      kills -= is_done ? 0 : 1;
    }
    witness.see_it_finish(box, 4, cases);
  }
}

}  // namespace

TEST_CASE("a few seeded kills lose nothing", "[resume]") {
  kill_repeatedly(6);
}

TEST_CASE("500 seeded kills lose nothing", "[.kills]") {
  kill_repeatedly(500);
}

TEST_CASE("when no file can grow, the sweep stops, and later goes on", "[resume]") {
  Sandbox box;
  write_doubling_sweep(box, 20'000, 30);
  Witness witness;
  const Exit exit = box.shell(
      fmt::format("{}; ulimit -f {}; {}", allow_leaks, GENERATE(400, 1500), resume_command));
  CHECK(exit.status == 1);
  CHECK_THAT(exit.err, Says("cannot write out.h5: File too large") && Says("--resume"));
  CHECK_THAT(exit.out, Says("incomplete"));
  CHECK(count_announced(exit.err) > 0);
  witness.look(box, exit);
  witness.see_it_finish(box, 20'000, 30);
}

TEST_CASE("on a full disk, the sweep stops before it runs a case that it could not keep",
          "[resume]") {
  Sandbox box;
  if (box.shell("mkdir disk; unshare -rm mount -t tmpfs none disk").status != 0) {
    std::puts("SKIPPED: no namespace for a small file system");
    return;
  }
  write_doubling_sweep(box, 5000, 60);
  box.write("fill", fmt::format("mount -t tmpfs -o size={}k none disk; cp s.yaml disk; cd disk\n"
                                "{}; {}; status=$?; cp out.h5* ..; exit $status",
                                GENERATE(300, 1000), allow_leaks, resume_command));
  const Exit exit =
      box.shell("export FIXTURES; unshare -rm sh fill; s=$?; rm -r fill disk; exit $s");
  CHECK(exit.status == 1);
  CHECK_THAT(exit.err, Says("No space left on device"));
  Witness witness;
  witness.look(box, exit);
  CHECK_THAT(exit.out, Says(fmt::format("incomplete: {} of 60", witness.times_s.size() / 3)));
  witness.see_it_finish(box, 5000, 60);
}
