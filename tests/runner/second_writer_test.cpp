// A sweep keeps its cases when its file is removed, or wanted by a runner on another machine.
#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <csignal>
#include <thread>

using namespace assay::host;
using namespace std::chrono_literals;

namespace {

struct Contested : Sandbox {
  Contested() {
    write(
        "s.yaml",
        "plugin: echo\nvariants: cpu.first\nparams: {sleep_ms: 150}\nsweep: {count: [1, 2, 3, 4]}\n"
        "save: grid\nmeasure: {max_samples: 1, disturbed: keep}");
  }
  pid_t start_and_finish_a_case(const std::string& flags = "") {
    const pid_t id = start("exec runner s.yaml --plugin-dir \"$FIXTURES\" " + flags);
    REQUIRE(eventually([&] { return read("stderr").find("[1/4]") != std::string::npos; }));
    return id;
  }
  void check_whole(const std::string& name) const {
    CHECK(results(name).cases.get<Integers>("count") == Integers{1, 2, 3, 4});
    CHECK(saved(0, "grid", name) == Reals{1, 2, 3, 4, 5, 6});
  }
  void lock_from_elsewhere(std::chrono::seconds age) const {
    fs::last_write_time(write(".out.h5.lock", "another machine 7\n"),
                        fs::file_time_type::clock::now() - age);
  }
};

}  // namespace

TEST_CASE_METHOD(Contested, "what is removed during a sweep is written again", "[files]") {
  const std::string removed =
      GENERATE("results", "results/s.h5", "results/s.h5.journal", "results/.s.h5.lock");
  CAPTURE(removed);
  const pid_t id = start_and_finish_a_case();
  kill(id, SIGSTOP);
  REQUIRE(fs::remove_all(path(removed)) > 0);
  kill(id, SIGCONT);
  CHECK(wait().status == 0);
  check_whole("results/s.h5");
  CHECK_FALSE(fs::exists(path("results/.s.h5.lock")));
}

TEST_CASE_METHOD(Contested, "a private file that is written again is private", "[files]") {
  fs::permissions(write("out.h5", ""), fs::perms{0600});
  const pid_t id = start_and_finish_a_case("-o out.h5 --force");
  kill(id, SIGSTOP);
  fs::remove(path("out.h5"));
  kill(id, SIGCONT);
  REQUIRE(wait().status == 0);
  CHECK(fs::status(path("out.h5")).permissions() == fs::perms{0600});
}

TEST_CASE_METHOD(Contested, "a sweep stops as soon as it can store nothing", "[files]") {
  const pid_t id = start_and_finish_a_case();
  kill(id, SIGSTOP);
  fs::remove_all(path("results"));
  write("results", "no folder");
  kill(id, SIGCONT);
  const Exit exit = wait();
  CHECK(exit.status == 1);
  CHECK_THAT(exit.err, Says("cannot make the folder") && !Says("[4/4]"));
}

TEST_CASE_METHOD(Contested, "a writer on another machine is not disturbed", "[files]") {
  lock_from_elsewhere(1h);  // Its clock is wrong.
  const std::jthread holder([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(100ms)) {
      fs::last_write_time(path(".out.h5.lock"), fs::file_time_type::clock::now() - 1h);
    }
  });
  const Exit exit = runner("s.yaml -o out.h5 --force");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Says("another runner is writing out.h5"));
  CHECK_FALSE(fs::exists(path("out.h5")));
}

TEST_CASE_METHOD(Contested, "the lock of a writer that has died elsewhere is taken over",
                 "[files]") {
  lock_from_elsewhere(31s);
  CHECK(runner("s.yaml -o out.h5").status == 0);
  check_whole("out.h5");
}

TEST_CASE_METHOD(Contested, "a writer shows other machines that it is alive", "[files]") {
  const pid_t id = start_and_finish_a_case("-o out.h5 --set sleep_ms=700");
  const auto touched = fs::last_write_time(path(".out.h5.lock"));
  CHECK(eventually([&] { return fs::last_write_time(path(".out.h5.lock")) != touched; }));
  kill(id, SIGKILL);
  wait();
}

TEST_CASE_METHOD(Contested, "a writer that was taken for dead goes on under another name",
                 "[files]") {
  const pid_t id = start_and_finish_a_case("-o out.h5");
  kill(id, SIGSTOP);
  lock_from_elsewhere(0s);
  fs::rename(write("theirs", "the other's results"), path("out.h5"));
  kill(id, SIGCONT);
  const Exit exit = wait();
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("results are in out-2.h5"));
  check_whole("out-2.h5");
  CHECK(read("out.h5") == "the other's results");
  CHECK(read(".out.h5.lock") == "another machine 7\n");
}
