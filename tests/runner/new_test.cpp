// tests/install builds and runs what this command writes.
#include "support/catch.hpp"
#include "support/sandbox.hpp"

TEST_CASE("new writes a project under its name, and replaces nothing", "[runner]") {
  Sandbox box;
  const Exit exit = box.shell("runner new saxpy");
  REQUIRE(exit.status == 0);
  CHECK_THAT(exit.out, Says("cmake --build saxpy/build") && Says("runner saxpy/saxpy.yaml"));
  const std::string prefix = box.shell("printf %s \"$(runner --prefix)\"").out;
  CHECK(fs::exists(fs::path(prefix) / "include/assay/plugin.hpp"));
  for (const char* file : {"saxpy/saxpy.cu", "saxpy/saxpy.yaml", "saxpy/CMakeLists.txt"}) {
    CHECK_THAT(box.read(file), Says("saxpy") && !Says("my_plugin") && !Says(prefix));
  }
  box.write("saxpy/saxpy.cu", "edited");
  CHECK_THAT(box.shell("runner new saxpy").err, Says("./saxpy exists"));
  CHECK(box.read("saxpy/saxpy.cu") == "edited");
  CHECK(box.shell("mkdir vacant && runner new vacant").status == 0);
}

TEST_CASE("new refuses a name that would not build or load", "[runner]") {
  const auto [name, cause] =
      GENERATE(table<std::string, std::string>({{"my-kernel", "letters, digits or '_'"},
                                                {"../up", "must be a letter"},
                                                {"list", "reserved"},
                                                {"clean", "CMake keeps"},
                                                {"cuckoo", "is taken by"}}));
  Sandbox box;
  const Exit exit = box.shell("runner new " + name);
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Says(cause));
  CHECK_FALSE(fs::exists(box.path(name)));
}

TEST_CASE("a project that cannot be written leaves nothing behind", "[runner]") {
  Sandbox box;
  const Exit exit = box.shell("trap '' XFSZ; ulimit -f 1; runner new saxpy");
  CHECK(exit.status == 1);
  CHECK_THAT(exit.err, Says("cannot write saxpy/saxpy.cu"));
  CHECK_FALSE(fs::exists(box.path("saxpy")));
}
