#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>

// NOLINTNEXTLINE(bugprone-exception-escape): ending the tests is the right response.
int main(int argc, char** argv) {
  // For the runners that the tests start: only our plugins, and crashes that stay crashes.
  unsetenv("ASSAY_PLUGIN_PATH");
  setenv("ASAN_OPTIONS", "handle_segv=0", 0);
  return Catch::Session().run(argc, argv);
}
