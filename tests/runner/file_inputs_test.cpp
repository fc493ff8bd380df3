#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <fmt/format.h>

#include <numeric>

namespace {

template <class T>
std::string raw_bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                const char* order = "False") {
  const std::string header =
      fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': ({}), }}  \n", type, order, shape);
  return "\x93NUMPY\x01" + std::string(1, '\0') +
         raw_bytes(std::vector{static_cast<std::uint16_t>(header.size())}) + header + data;
}

std::string safetensors(const std::string& header, const std::string& data) {
  return raw_bytes(std::vector<std::uint64_t>{header.size()}) + header + data;
}

template <class T>
std::string counting(std::size_t count, T first = 1) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), first);
  return raw_bytes(values);
}

Exit run_typed(Sandbox& box, const std::string& file) {
  return box.sweep(
      "plugin: typed\nvariants: cpu\nsave: x\nmeasure: {max_samples: 2}\ninputs: {x: '" + file +
      "'}\n");
}

}  // namespace

TEST_CASE("an input comes from a file, in any layout and any type that loses nothing",
          "[one_file]") {
  Sandbox box;
  box.write("plain.npy", npy("'<f4'", "3, 5", counting<float>(15)));
  box.write("long.npy", npy("'<i8'", "1, 3, 5", counting<std::int64_t>(15)));
  box.write("columns.npy", npy("'|u1'", "3, 5", "\1\6\13\2\7\14\3\10\15\4\11\16\5\12\17", "True"));
  box.write("big.npy", npy("'>i2'", "3, 5", '\0' + counting<std::int16_t>(15)));
  box.write(
      "m.safetensors",
      safetensors(
          R"({"__metadata__":{"a":"b"},"w:0":{"dtype":"F64","shape":[3,5],"data_offsets":[60,180]},)"
          R"("x":{"dtype":"F32","shape":[3,5],"data_offsets":[0,60]}})",
          counting<float>(15) + counting<double>(15)));
  const std::string file = GENERATE("plain.npy", "long.npy", "columns.npy", "big.npy",
                                    "m.safetensors", "m.safetensors:w:0");
  REQUIRE(run_typed(box, file).status == 0);
  CHECK(raw_bytes(box.saved(0, "x")) == counting<double>(15));
}

TEST_CASE("a file that does not fit its input says why", "[one_file]") {
  const std::string tensor = R"({"dtype":"F32","shape":[3,5],"data_offsets":[0,60]})";
  const auto [bytes, cause] = GENERATE_COPY(table<std::string, std::string>(
      {{npy("'<f4'", "5, 3", counting<float>(15)), "has the shape [3, 5] in this case"},
       {npy("'<f8'", "3, 5", counting<double>(15, 0.1)),
        "with 0.1, which would change; save it as float32"},
       {npy("'<c8'", "3, 5", counting<double>(15)), "holds complex64"},
       {npy("'<f4'", "3, 5", counting<float>(14)), "it ends before its array does"},
       {npy("'<f4'", "4611686018427387904, 4", ""), "it ends before its array does"},
       {npy("'<f4'", "-3, -5", ""), "no valid shape"},
       {npy("'|O'", "3, 5", ""), "no type of number"},
       {npy("[('a', '<f4')]", "3, 5", ""), "records"},
       {npy("'<f4", "3, 5", ""), "its header is damaged"},
       {safetensors("{\"a\":" + tensor + ",\"b\":" + tensor + "}", counting<float>(15)),
        "unknown tensor 'x'"},
       {"PK\3\4", "it is an archive"},
       {"1,2,3\n4,5,6\n", "neither a .npy nor"},
       {"", "neither a .npy nor"}}));
  Sandbox box;
  box.write("x.npy", bytes);
  const Exit exit = run_typed(box, "x.npy");
  CHECK(exit.status != 0);
  CHECK_THAT(exit.err, Says(cause));
}

TEST_CASE("an input's file is watched and kept like any other", "[one_file]") {
  Sandbox box;
  box.write("x.npy", npy("'<f4'", "3, 5", counting<float>(15)));
  box.write("e.yaml", "plugin: typed\nvariants: cpu\nmeasure: {max_samples: 2}\n");
  CHECK(box.runner("e.yaml --set inputs.x=x.npy -o e.h5").status == 0);
  CHECK(box.runner("e.yaml --set inputs.x=x.npy -o e.h5 --resume").status == 0);
  CHECK_THAT(box.runner("e.yaml -o e.h5 --resume").err, Says("inputs.x"));
  box.write("x.npy", npy("'<f4'", "3, 5", counting<float>(15, 2)));
  CHECK_THAT(box.runner("e.yaml --set inputs.x=x.npy -o e.h5 --resume").err,
             Says("x.npy has changed"));
  CHECK_THAT(box.runner("e.yaml --set inputs.z=x.npy").err, Says("unknown input 'z'"));
  CHECK_THAT(box.runner("e.yaml --set inputs.x=x.npy -o x.npy --force").err, Says("input 'x'"));
}

TEST_CASE("the shipped workloads take their inputs from files", "[one_file]") {
  const auto [experiment, input, bytes, refusal] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"cuckoo", "keys", npy("'<i8'", "100,", counting<std::int64_t>(100, 1L << 40)), ""},
           {"cuckoo\nparams: {keys: 50, operation: erase}", "queries",
            npy("'<u4'", "9,", counting<int>(9)), ""},
           {"cuckoo\nparams: {keys: 9, values: true}", "values",
            npy("'<u4'", "9,", counting<int>(9)), "no file can replace it"},
           {"boids\nparams: {boids: 20, steps: 2}", "initial_velocities",
            npy("'<f4'", "20, 3", counting<float>(60)), ""},
           {"boids\nparams: {boids: 20}", "initial_positions",
            npy("'<f4'", "20, 3", counting<float>(60, 1e4)), "not within"},
           {"voronoi\nparams: {width: 30, sites: 9}", "site_positions",
            npy("'<i4'", "9, 2", counting<int>(18)), ""},
           {"voronoi\nparams: {width: 17, sites: 9}", "site_positions",
            npy("'<i4'", "9, 2", counting<int>(18)), "site 8 of the file is outside"},
           {"cnn\nparams: {images: 2}", "filter_taps",
            npy("'<f4'", "10, 5, 5", counting<float>(250, -125)), ""},
           {"cnn\nparams: {images: 1}", "pixels",
            npy("'<i2'", "100, 100", counting<std::int16_t>(10000)), ""},
           {"xgrid\nparams: {cube: 4, nlon: 8, nlat: 4, slices: 1, operation: both}", "fields",
            npy("'<f4'", "96,", counting<float>(96)), ""}}));
  const std::string plugin = experiment.substr(0, experiment.find('\n'));
  if (!fs::exists(bin_folder() / "plugins" / (plugin + ".so"))) return;
  Sandbox box;
  box.write("in.npy", bytes);
  const Exit exit =
      box.sweep("plugin: " + experiment + "\nvariants: cpu\nmeasure: {max_samples: 2}\n",
                "--set inputs." + input + "=in.npy");
  CAPTURE(experiment, exit.err);
  CHECK(exit.status == (refusal.empty() ? 0 : 1));
  CHECK_THAT(exit.err, Says(refusal));
}
