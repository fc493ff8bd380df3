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

TEST_CASE("each build runs the library in its own folder", "[compare]") {
  Sandbox box;
  set_aside_and_rebuild(box, true);
  const Exit exit = run_linked(box, "--against before");
  CHECK(exit.status == 1);
  CHECK_THAT(exit.out, Says("1 slower"));
  CHECK_THAT(exit.err, !Says("ignoring"));
  const Texts builds = box.results().machines.get<Texts>("build");
  CHECK(builds.at(0) != builds.at(1));
}

TEST_CASE("two builds share a library only if the user says so", "[compare]") {
  Sandbox box;
  set_aside_and_rebuild(box, false);
  const Exit exit = run_linked(box, "--against before");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Says("Put the libkernel.so that the other was built with into"));
  CHECK(run_linked(box, "--against before --share-libraries --threshold 100%").status == 0);
}

TEST_CASE("a sweep is not resumed with another build of a linked library", "[compare]") {
  Sandbox box;
  set_aside_and_rebuild(box, true);
  REQUIRE(run_linked(box, "").status == 0);
  CHECK(run_linked(box, "--resume").status == 0);
  box.shell("cp before/libkernel.so kernels");
  const Exit exit = run_linked(box, "--resume");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Says("the plugin's libkernel.so was"));
}
