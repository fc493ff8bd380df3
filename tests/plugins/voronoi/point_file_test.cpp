#include "sites/point_file.hpp"

#include "check/real_check.hpp"
#include "real_checks.hpp"
#include "support/sandbox.hpp"

#include <set>

using namespace voronoi;
using namespace std::string_literals;

namespace {

Points read(const std::string& text, Placement placement = Placement::pixels,
            const ColumnNames& names = {}, Size size = {101, 101}) {
  const PointFile file = read_points(Sandbox().write("p.csv", text), names, placement);
  return place(file.points, placement, size).pixels;
}

Placement usual_placement(const std::string& text, const ColumnNames& names = {}) {
  return read_points(Sandbox().write("p.csv", text), names, {}).placement;
}

}  // namespace

TEST_CASE("point files read alike however they were saved", "[voronoi]") {
  const std::string text = GENERATE(values<std::string>({
      "x,y\n1.4,20\n-3,4.5\n",
      "\xEF\xBB\xBFX,Y\r\n1.4,20\r\n-3,4.5",
      "name,Y,X\n\"Smith, \"\"J\"\"\nJr\",20,1.4\n#2,4.5,-3\n",
      "\"x\" , \"y\"\n \"1.4\" , 2e1\n−3,+4.5,,\n",
      "x;y\n1,4;20\n-3;4,5\n",
      "sep=;\nx;y;\n1.4;20;\n;;\n-3;4.5;\n",
      "x\ty\n1,4\t20\n-3\t4,5\n",
      "x,y\n\"1,4\",20\n-3,\"4,5\"\n",
      "Sites by x and y\nExported 2020-01-02, 10:00\n\nx,y\n\n1.4,20\n# a note\nx,y\n-3,4.5\n\n",
      "Latitude (°),LON_DEG\n20°,1.4°\n4.5,-3\n",
      "1.4,20\n-3,4.5\n",
      "My 2 points\n\n1,4;20\n-3;4,5\n",
      "X1,X2\n1.4,20\n-3,4.5\n",
      "row,col\n20,1.4\n4.5,-3\n",
      "east,north\n1.4,20\n-3,4.5\n",
      "across,up\n1.4,20\n-3,4.5\n",
      "stop_lat,stop_lon\n20,1.4\n4.5,-3\n",
      "id,decimalLatitude,decimalLongitude,population\na,20,1.4,7\nb,4.5,-3,8\n",
      "INTPTLAT\tINTPTLONG\n20\t1.4\n4.5\t-3\n",
      "Northing,Easting\n20,1.4\n4.5,-3\n",
      "N (m);E (m)\n20;1.4\n4.5;-3\n",
      "Breite;Länge\n20;1,4\n4,5;-3\n",
      "Breite;L\xE4nge\n20;1,4\n4,5;-3\n",
      "POINT_Y,POINT_X\n20,1.4\n4.5,-3\n",
      "# lat lon\n20,1.4\n4.5,-3\n",
      "# y x\n# in metres\n20 1.4\n4.5 -3\n",
      ",0,1\n0,1.4,20\n1,-3,4.5\n",
      "x,y\nm,m\n1.4,20\nx,y\nm,m\n-3,4.5\n",
      "x y\n(km) (km)\n1.4 20\n-3 4.5\n",
      "time,latitude,longitude\nUTC,degrees_north,degrees_east\nnoon,20,1.4\nlate,4.5,-3\n",
      "name,x,y\n,-,-\nTotal,1.4,20\nSum,-3,4.5\n",
      "\xFE\xFF\0\x31\0\t\0\x32\0\x30\0\r\0-\0\x33\0\t\0\x35"s,
      "  1.4   20\n -3\t4.5\n",
      "# y x\n20 1.4\n4.5 -3\n",
      "id x y\na 1.4 20\n# 7 8\n# 1 more to come\nb -3 4.5\n",
      "\xFF\xFE\x31\0\t\0\x32\0\x30\0\r\0\n\0-\0\x33\0\t\0\x35\0"s,
  }));
  CAPTURE(text);
  CHECK((read(text) == Points{{1, 20}, {-3, 5}}));
}

TEST_CASE("columns can be named", "[voronoi]") {
  CHECK((read("x,y,B,a\n1,2,3,4\n", Placement::pixels, {"A", "b"}) == Points{{4, 3}}));
  CHECK((read("0,1\n3,4\n", Placement::pixels, {"0", "1"}) == Points{{3, 4}}));
  CHECK((read("0.0,1\n3,4\n") == Points{{0, 1}, {3, 4}}));
  CHECK((read("a,b\n0,1\n") == Points{{0, 1}}));
  CHECK_THROWS_WITH(read("x,y\n1,2\n", Placement::pixels, {"a", "b"}), Says("both 'a' and 'b'"));
}

TEST_CASE("a bad row gets its line and cause, and is never dropped", "[voronoi]") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"x,y\n1,2\n\n3,four\n", "p.csv:4: y 'four' is not a number"},
      {"n,x,y\n\"a\nb\",1,2\nc,,4\n", "p.csv:4: x is missing"},
      {"x,y\nNaN,2\n", "p.csv:2: x 'NaN' is not a number"},
      {"x,y\n1,2\nTotal\n", "p.csv:3: x 'Total' is not a number"},
      {"n,x,y\na,1,2\nb,3,4\nTotal,9,9\nTotal,13,15\n", "p.csv:5: this row holds the totals"},
      {"x,y\n#N/A,#N/A\n1,2\n", "p.csv:2: x '#N/A' is not a number"},
      {"#DIV/0!,2\n3,4\n", "p.csv:1: x '#DIV/0!' is not a number"},
      {"1,oops\n3,4\n", "p.csv:1: y 'oops' is not a number"},
      {"7\n3,4\n", "p.csv:1: this table has 1 column"},
      {"n,x,y\nRome,1,2\nParis,5,3,4\n", "p.csv:3: this row has 4 fields, not 3"},
      {"n,x,y\n\"open,1,2\nb,3,4\n", "p.csv:2: a quote is never closed"},
      {"n,x,y\n\"open,1,2\n\"b\",3,4\n", "p.csv:2: a quoted field has text after its end"},
      {"lat,lon\n-122.4,37.8\n", "p.csv:2: lat '-122.4' is beyond 90 degrees"},
      {"x,y\n1e7,0\n", "beyond the limit"},
      {"x,y\n\"1,234\",5\n", "p.csv:2: the comma in '1,234' may separate thousands"},
      {"x;y\n1.234;5,5\n", "other numbers have a '.'"},
      {"x,y,lat,lon\n1,2,3,4\n", "choose with x_column"},
      {"x,y,X\n1,2,3\n", "could be meant: 'x' or 'X'; choose with x_column"},
      {"a,b,c\n1,2,3\n", "p.csv:1: this table has 3 column"},
      {"0,1\n1.5,2.5\n", "p.csv:1: this row may be pandas' header"},
      {"lat,other\n1,2\n", "p.csv:1: this header seems to put y before x"},
      {"from_lat,from_lon,to_lat,to_lon\n1,2,3,4\n", "'from_lon' or 'to_lon'"},
      {"1,2\nx,y\n3,4\n", "p.csv:1: this is data, but the header is on line 2"},
      {"NA,NA\n3,4\n", "p.csv:1: x 'NA' is not a number"},
      {"x,y\nfour,five\n3,4\n", "p.csv:2: x 'four' is not a number"},
      {"n,x,y\nRome,-,-\nOslo,3,4\n", "p.csv:2: x '-' is not a number"},
      {"x,y\n1,2\nm,m\n", "p.csv:3: x 'm' is not a number"},
      {"x,y,n\n1,2,a\n3,4,b\n2,3,Average\n", "p.csv:4: this row holds the totals"},
      {"x,y\n", "no points"},
      {"", "found neither"},
      {"PK\3\4\0\0"s, "not text"},
  }));
  CAPTURE(text);
  CHECK_THROWS_WITH(read(text), Says(message));
}

TEST_CASE("longitude and latitude are on Earth, and all else on the plane", "[voronoi]") {
  CHECK(usual_placement("lat,lon\n1,2\n") == Placement::earth);
  CHECK(usual_placement("stop_lat,stop_lon\n1,2\n") == Placement::earth);
  CHECK(usual_placement("x,y,lat,lon\n1,2,3,4\n", {"lon", "lat"}) == Placement::earth);
  CHECK(usual_placement("x,y,lat,lon\n1,2,3,4\n", {"x", "y"}) == Placement::plane);
  CHECK(usual_placement("easting,northing\n1,2\n") == Placement::plane);
  CHECK(usual_placement("X (lon),Y (lat)\n1,2\n") == Placement::earth);
  CHECK(usual_placement("Breite (Grad);Länge (Grad)\n1;2\n") == Placement::earth);
  CHECK(usual_placement("lon (km),lat (km)\n1,200\n") == Placement::plane);
  CHECK(usual_placement("long_m,lat_m\n1,2\n") == Placement::plane);
  CHECK_THROWS_WITH(usual_placement("lonRad,latRad\n1,2\n"), Says("not radians"));
  CHECK_THROWS_WITH(usual_placement("lon,colat\n1,2\n"), Says("not the colatitude"));
  CHECK(usual_placement("1,2\n") == Placement::plane);
  CHECK_THROWS_WITH(usual_placement("lat,lon\n1,2\n", {"lat", "lon"}), Says("swap them"));
  CHECK_THROWS_WITH(usual_placement("lat (rad),lon (rad)\n1,2\n"), Says("not radians"));
  CHECK_THROWS_WITH(usual_placement("lat_rad,lon_rad\n1,2\n"), Says("not radians"));
  CHECK_THROWS_WITH(usual_placement("gps_lat,gps_lon\n48000,2\n"),
                    Says("p.csv:2: gps_lat '48000' is beyond 90 degrees; for other units"));
  CHECK_THROWS_WITH(read("x,y\n1,91\n", Placement::earth), Says("y '91' is beyond 90 degrees"));
}

TEST_CASE("fitting keeps the aspect, centres, and puts north up", "[voronoi]") {
  CHECK((read("lon,lat\n-10,40\n10,50\n0,45\n", Placement::fit) ==
         Points{{0, 75}, {100, 25}, {50, 50}}));
  CHECK((read("0,0\n1,1\n", Placement::fit, {}, {301, 101}) == Points{{100, 100}, {200, 0}}));
  CHECK((read("7,7\n7,7\n", Placement::fit) == Points{{50, 50}, {50, 50}}));
  CHECK((read("-1e308,0\n1e308,0\n", Placement::fit) == Points{{0, 50}, {100, 50}}));
}

TEST_CASE("the airports of the United States", "[reference]") {
  const auto folder = reference_data();
  if (!folder) return;
  const PointFile file = read_points(*folder / "voronoi/us_airports.csv", {}, {});
  const RealProblem on_earth{"", file.placement, {90, 40}, file.points};
  const RealMap map = on_earth.placed().map;
  CHECK(file.placement == Placement::earth);
  CHECK_THAT(check_real_labels(map.surface(), map.sites, on_earth.reference_labels()),
             Catch::Equals(""));

  const Points sites = place(file.points, Placement::fit, {4096, 2048}).pixels;
  REQUIRE(sites.size() == 3376);
  std::set<std::pair<int, int>> pixels;
  for (const Point site : sites) pixels.emplace(site.x, site.y);
  CHECK(pixels.size() == Approx(3358).margin(6));  // The exact count depends on the rounding.
  CHECK(pixels.begin()->first == 0);
  CHECK(pixels.rbegin()->first == 4095);
  // The third, in Colorado, is north and west of the first, in Mississippi.
  CHECK(sites[2].x < sites[0].x);
  CHECK(sites[2].y < sites[0].y);
}
