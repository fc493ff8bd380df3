// A sweep keeps its cases when its file is removed, or wanted by a runner on another machine.
#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <thread>

using namespace assay::host;
using namespace std::chrono_literals;

namespace {

struct Contested : Sandbox {
  Contested() {
    write("s.yaml",
          "plugin: filer\nparams: {out: 'gate{case}'}\nsweep: {n: [1, 2, 3, 4]}\nsave: y\n"
          "measure: {max_samples: 1, disturbed: keep}");
  }
  // The second case waits to write to a pipe, and the runner has nothing left to store.
  void start_and_pause(const std::string& file, const std::string& flags = "") {
    start("mkfifo gate1 && exec runner s.yaml --plugin-dir \"$FIXTURES\" -o " + file + flags);
    REQUIRE(eventually([&] {
      return read("stderr").find("[1/4]") != std::string::npos &&
             fs::is_empty(path(file + ".journal"));
    }));
  }
  Exit finish() {
    CHECK(read("gate1") == "written");
    return wait();
  }
  void check_whole(const std::string& name) const {
    CHECK(results(name).cases.get<Integers>("n") == Integers{1, 2, 3, 4});
    CHECK(saved(0, "y", name) == Reals{1});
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
  start_and_pause("results/s.h5");
  REQUIRE(fs::remove_all(path(removed)) > 0);
  CHECK(finish().status == 0);
  check_whole("results/s.h5");
  CHECK_FALSE(fs::exists(path("results/.s.h5.lock")));
}

TEST_CASE_METHOD(Contested, "a private file that is written again is private", "[files]") {
  fs::permissions(write("out.h5", ""), fs::perms{0600});
  start_and_pause("out.h5", " --force");
  fs::remove(path("out.h5"));
  REQUIRE(finish().status == 0);
  CHECK(fs::status(path("out.h5")).permissions() == fs::perms{0600});
}

TEST_CASE_METHOD(Contested, "a sweep stops as soon as it can store nothing", "[files]") {
  start_and_pause("results/s.h5");
  fs::remove_all(path("results"));
  write("results", "no folder");
  const Exit exit = finish();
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
  start_and_pause("out.h5");
  const auto touched = fs::last_write_time(path(".out.h5.lock"));
  CHECK(eventually([&] { return fs::last_write_time(path(".out.h5.lock")) != touched; }));
  finish();
}

TEST_CASE_METHOD(Contested, "a writer that was taken for dead goes on under another name",
                 "[files]") {
  start_and_pause("out.h5");
  lock_from_elsewhere(0s);
  fs::rename(write("theirs", "the other's results"), path("out.h5"));
  const Exit exit = finish();
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("results are in out-2.h5"));
  check_whole("out-2.h5");
  CHECK(read("out.h5") == "the other's results");
  CHECK(read(".out.h5.lock") == "another machine 7\n");
}
