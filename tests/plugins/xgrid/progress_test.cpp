#include "progress.hpp"
#include "support/catch.hpp"

#include <sstream>

TEST_CASE("only a long job shows its progress, and a log gets few lines", "[xgrid]") {
  const auto shown = [](bool is_terminal, std::initializer_list<int> milliseconds) {
    std::ostringstream out;
    const xgrid::Progress::Clock::time_point start;
    xgrid::Progress progress(out, is_terminal, start);
    std::size_t done = 0;
    for (const int time : milliseconds)
      progress.show(++done, 8, start + std::chrono::milliseconds(time));
    progress.clear();
    return out.str();
  };
  CHECK(shown(true, {100, 900}).empty());
  CHECK(shown(true, {900, 1500}) == "xgrid: 2 of 8 slices (25%), about 5 s left\r\033[K");
  CHECK(
      shown(false, {4000, 6500, 20'000, 40'500}) ==
      "xgrid: 2 of 8 slices (25%), about 20 s left\nxgrid: 4 of 8 slices (50%), about 41 s left\n");
}
