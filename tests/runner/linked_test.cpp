// A plugin whose kernel is in a library that it links.
#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace assay::host;

namespace {

// The plugin is in now/, and its RPATH names kernels/. The slow kernel replaces the fast one there.
void set_aside_and_rebuild(Sandbox& box, bool with_kernel) {
  box.write("study.yaml", "plugin: plain\nmeasure: {max_samples: 6, disturbed: keep}");
  REQUIRE(box.shell(fmt::format(
                        R"(mkdir now before kernels && cd "$FIXTURES"/linked &&
                           cp plain_linked.so "$OLDPWD"/now && cp plain_linked.so {} "$OLDPWD"/before &&
                           touch -d '1 minute ago' "$OLDPWD"/before/* &&
                           cp slow/libkernel.so "$OLDPWD"/kernels)",
                        with_kernel ? "fast/libkernel.so" : ""))
              .status == 0);
}

Exit run_linked(Sandbox& box, const std::string& flags) {
  return box.shell(
      "ASAN_OPTIONS=verify_asan_link_order=0 runner study.yaml --plugin-dir now -o out.h5 " +
      flags);
}

}  // namespace

TEST_CASE("each build runs the library in its own folder", "[runner]") {
  Sandbox box;
  set_aside_and_rebuild(box, true);
  const Exit exit = run_linked(box, "--against before");
  CHECK(exit.status == 1);
  CHECK_THAT(exit.out, Says("1 slower"));
  const Texts builds = box.results().machines.get<Texts>("build");
  CHECK(builds.at(0) != builds.at(1));
}

TEST_CASE("a comparison is refused if the other build would run our library", "[runner]") {
  Sandbox box;
  set_aside_and_rebuild(box, false);
  // As when the other build is fetched after this one was made.
  if (GENERATE(false, true)) box.shell("touch CMakeCache.txt before/*");
  const Exit exit = run_linked(box, "--against before");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Says("put the libkernel.so that it was built with into"));
}

TEST_CASE("a library that is older than both builds may be shared, with a notice", "[runner]") {
  Sandbox box;
  set_aside_and_rebuild(box, false);
  box.shell("touch -d '1 day ago' kernels/*");
  const Exit exit = run_linked(box, "--against before --threshold 100%");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.err, Says("both builds run the same libraries from"));
}

TEST_CASE("a sweep is not resumed with another build of a linked library", "[runner]") {
  Sandbox box;
  set_aside_and_rebuild(box, true);
  REQUIRE(run_linked(box, "").status == 0);
  CHECK(run_linked(box, "--resume").status == 0);
  box.shell("cp before/libkernel.so kernels");
  const Exit exit = run_linked(box, "--resume");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Says("the plugin's libkernel.so was"));
}
