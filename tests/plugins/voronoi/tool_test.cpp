#include "image/picture.hpp"
#include "solver_checks.hpp"
#include "support/sandbox.hpp"

#include <png.h>

using namespace voronoi;

namespace {

std::vector<Rgb> decode(const fs::path& path, Size expected) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  REQUIRE(png_image_begin_read_from_file(&image, path.c_str()) != 0);
  std::vector<Rgb> pixels(std::size_t{image.width} * image.height);
  image.format = PNG_FORMAT_RGB;
  REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0);
  REQUIRE(std::cmp_equal(image.width, expected.width));
  REQUIRE(std::cmp_equal(image.height, expected.height));
  return pixels;
}

}  // namespace

TEST_CASE("every site has a colour of its own", "[voronoi]") {
  std::vector<char> used(1 << 24);
  int repeats = 0;
  for (Label label = 0; label < 1 << 24; ++label) {
    const Rgb colour = colour_of(label);
    repeats += used[colour.red << 16 | colour.green << 8 | colour.blue]++;
  }
  CHECK(repeats == 0);
}

TEST_CASE("the tool draws the map under the name that it is given", "[voronoi]") {
  Sandbox box;
  box.write("sites.csv", "x,y\n10,10\n80,30\n-2,59\n");
  const Size size{97, 61};
  const Labels labels = reference_labels(size, {{10, 10}, {80, 30}, {-2, 59}});
  const std::string command =
      "runner voronoi --sites_file sites.csv --coordinates pixels --width 97 --height 61 --image "
      "'my map.png' ";
  REQUIRE(box.shell(command).status == 0);
  std::vector<Rgb> expected(labels.size());
  std::transform(labels.begin(), labels.end(), expected.begin(), colour_of);
  CHECK((decode(box.path("my map.png"), size) == expected));

  REQUIRE(box.shell(command + "--dots --borders").status == 0);
  const std::vector<Rgb> marked = decode(box.path("my map.png"), size);
  CHECK((marked[size.offset({80, 30})] == Rgb{0, 0, 0}));
  CHECK((marked[size.offset({45, 20})] == colour_of(0)));
  CHECK((marked[size.offset({46, 20})] == Rgb{48, 48, 48}));
  CHECK((marked[size.offset({47, 20})] == colour_of(1)));
}

TEST_CASE("a tool that fails leaves the old image alone", "[voronoi]") {
  Sandbox box;
  box.write("map.png", "old");
  box.write("bad.csv", "x,y\n1,2\n3,?\n");
  const auto [command, status, cause] = GENERATE(table<std::string, int, std::string>({
      {"runner voronoi cpu --sites_file bad.csv", 1, "bad.csv:3: y '?' is not a number"},
      {"runner voronoi cpu --sites_file absent.csv", 1, "cannot read absent.csv"},
      {"runner voronoi cpu --sites_file ./map.png", 2, "image would replace sites_file"},
      {"runner voronoi cpu --sites 0", 2, "'sites' must be 1 to"},
      {"runner voronoi cpu --sites 5 --sites_file bad.csv", 2, "alternatives"},
      {"ulimit -f 8; runner voronoi cpu --width 300", 1, "cannot write map.png: File too large"},
  }));
  const Exit exit = box.shell(command + " --image map.png");
  CHECK(exit.status == status);
  CHECK_THAT(exit.err, Says(cause));
  CHECK(box.read("map.png") == "old");
  CHECK(box.shell("ls -A | grep part").out.empty());
}

TEST_CASE("a sweep records the sites that a file held", "[voronoi]") {
  using namespace assay::host;
  Sandbox box;
  box.write("sites.csv", "1,2\n3,4\n5,9\n");
  REQUIRE(
      box.sweep(
             "plugin: voronoi\nvariants: 'cpu.*'\nmeasure: {max_samples: 1, disturbed: keep}\n"
             "params: {sites_file: sites.csv, coordinates: fit, width: 20, image: '{variant}.png'}")
          .status == 0);
  const Table cases = box.results().cases;
  CHECK(cases.get<Integers>("sites") == Integers(3, 3));
  CHECK(cases.get<Integers>("height") == Integers(3, 20));
  CHECK(cases.get<Texts>("distribution") == Texts(3, "file"));
  CHECK(cases.get<Reals>("image_s")[0] > 0);
  CHECK(
      (decode(box.path("cpu.grid.png"), {20, 20}) == decode(box.path("cpu.tiles.png"), {20, 20})));
}

TEST_CASE("a file's points keep their precision, unless they are fitted", "[voronoi]") {
  using namespace assay::host;
  Sandbox box;
  box.write("near.csv", "x,y\n0,0\n10,0\n4.1,0\n4.2,0\n10,0\n");
  box.write("places.csv", "lon,lat\n177,0\n-179,0\n");
  REQUIRE(box.sweep("plugin: voronoi\nvariants: cpu\nmeasure: {max_samples: 1, disturbed: keep}\n"
                    "params: {width: 11, height: 1}\nsave: [labels, pixel_x, site_positions]\n"
                    "cases: [{sites_file: near.csv}, {sites_file: near.csv, coordinates: fit},"
                    " {sites_file: places.csv}, {sites: 1}]")
              .status == 0);
  const Table cases = box.results().cases;
  CHECK(cases.get<Texts>("coordinates") == Texts{"plane", "fit", "earth", "fit"});
  CHECK(cases.get<Reals>("sites_without_pixels") == Reals{1, 2, 0, 0});
  CHECK(box.saved(0, "labels") == Reals{0, 0, 0, 2, 2, 3, 3, 3, 1, 1, 1});
  CHECK(box.saved(1, "labels") == Reals{0, 0, 0, 2, 2, 2, 2, 1, 1, 1, 1});
  CHECK(box.saved(0, "site_positions") == box.saved(1, "site_positions"));
  CHECK(box.saved(2, "pixel_x").back() == 181);
  CHECK(box.saved(2, "labels") == Reals{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1});
}

TEST_CASE("variants for whole pixels are skipped on real points", "[voronoi]") {
  using namespace assay::host;
  Sandbox box;
  box.write("sites.csv", "1,2\n3,4\n5,9\n");
  box.sweep(
      "plugin: voronoi\nvariants: [cpu.brute, cpu.grid, cpu.mine]\n"
      "measure: {max_samples: 1, disturbed: keep}\nparams: {sites_file: sites.csv, width: 20}\n"
      "sweep: {coordinates: [earth, plane, fit]}",
      "--plugin-dir \"$FIXTURES\"/added");
  const Table cases = box.results().cases;
  CHECK(cases.get<Texts>("status") ==
        Texts{"ok", "skipped", "skipped", "ok", "skipped", "skipped", "ok", "ok", "ok"});
  CHECK_THAT(cases.get<Texts>("message")[2], Says("give coordinates: fit"));
}
