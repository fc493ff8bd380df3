#include "start/start_state.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace boids;

namespace {

// x, y, z, vx, vy, vz of each boid in turn.
std::vector<float> read(const std::string& text) {
  const HostFlock flock = read_flock(Sandbox().write("s.csv", text), 100);
  std::vector<float> values;
  for (std::uint32_t id = 0; id < flock.size(); ++id) {
    const auto [p, v] = ConstFlock(flock.view())[id];
    values.insert(values.end(), {p.x, p.y, p.z, v.x, v.y, v.z});
  }
  return values;
}

}  // namespace

TEST_CASE("state files read alike however they were saved", "[boids]") {
  const std::string text = GENERATE(values<std::string>({
      "x,y,z,vx,vy,vz\n1.5,2,-100,0,0.25,7\n",
      "\xEF\xBB\xBF\"X\";Y;Z;Vx;Vy;Vz;\r\n1,5;2;−100;0;0,25;+7;",
      "id,Velocity Z (m/s),vel_y,x velocity,pos_z,Position Y,px\n# 1,7,0.25,0,-1e2,2,1.5\n",
      "A flock in x y z\n\nx\ty\tz\tvx\tvy\tvz\n# a note\n1.5\t2\t-100\t0\t.25\t7\n\n",
      "# x y z vx vy vz\n1.5 2 -100  0 0.25 7\n",
      "velX,vely,zVel,posx,posy,posz\n0,0.25,7,1.5,2,-100\n",
      "1.5, 2, -100, 0, 0.25, 7",
      "x,y,z,vx,vy,vz\nm,m,m,m/s,m/s,m/s\n1.5,2,-100,0,0.25,7\n",
      ",0,1,2,3,4,5\n0,1.5,2,-100,0,0.25,7\n",
  }));
  CAPTURE(text);
  CHECK(read(text) == std::vector<float>{1.5, 2, -100, 0, 0.25, 7});
}

TEST_CASE("boids without velocities start at rest", "[boids]") {
  CHECK(read(GENERATE("z,y,x\n3,2,1\n", "1 2 3\n")) == std::vector<float>{1, 2, 3, 0, 0, 0});
}

TEST_CASE("a bad state file is refused with its line and the cause", "[boids]") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"", "s.csv:1: found neither"},
      {"x,y,z\n", "s.csv:1: there are no boids"},
      {"x,y,z\n1,2,3\n1,2\n", "s.csv:3: z is missing"},
      {"id,x,y,z\n# 1,1,2,3\n# 2,1,,3\n", "s.csv:3: y is missing"},
      {"x,y,z\n1,nan,3\n", "s.csv:2: y 'nan' is not a number"},
      {"x,y,z\n1,2,3,4\n", "s.csv:2: this row has 4 fields, not 3"},
      {"x,y,z\n1,2,100.01\n", "s.csv:2: z '100.01' is outside the cube, as scene_scale is 100"},
      {"1,2,3,4,5,1e40\n", "s.csv:1: vz '1e40' is beyond"},
      {"x,y,z,vx,vy\n1,2,3,4,5\n", "s.csv:1: the other columns may hold velocities"},
      {"x,y,z,u,v,w\n1,2,3,4,5,6\n", "s.csv:1: the other columns may hold velocities"},
      {"up,east,north\n1,2,3\n", "s.csv:1: this looks like a header"},
      {"x,y,z,pos_x\n1,2,3,4\n", "s.csv:1: more than one column could be meant: 'x' or 'pos_x'"},
      {"a,b,c,d\n1,2,3,4\n", "s.csv:1: this table has 4 column(s), not 3 or 6"},
      {"0,1,2\n1.5,2.5,3.5\n", "s.csv:1: this row may be pandas' header"},
      {"x,y,z\n\"1,234\",2,3\n", "s.csv:2: the comma in '1,234' may separate thousands"},
  }));
  CHECK_THROWS_WITH(read(text), Says(cause));
}
