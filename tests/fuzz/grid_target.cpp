// xgrid's readers of grids and of attributes. Damaged bytes would only exercise netCDF, so the
// input is the recipe for a sound file, with a line for each of these:
//   d NAME LENGTH                  a dimension
//   v NAME DIMENSION... = NUMBER...  a variable, whose numbers are repeated to fill it
//   t NAME TEXT, or n NAME NUMBER  an attribute of the last variable
#include "files/conventions.hpp"
#include "files/field_choice.hpp"
#include "files/netcdf_writer.hpp"
#include "files/placement.hpp"
#include "files/read_grid.hpp"
#include "files/same_grid.hpp"
#include "proof/overlap_check.hpp"
#include "search/all_pairs.hpp"
#include "search/cpu_indexed.hpp"
#include "target.hpp"

#include <fstream>
#include <sstream>

namespace {

using namespace xgrid;

void cook(std::istream& recipe, NetcdfWriter file) {
  std::vector<std::pair<Variable, std::vector<double>>> variables;
  Variable last{.id = NC_GLOBAL, .name = "", .type = NC_DOUBLE, .dimensions = {}};
  for (std::string line; std::getline(recipe, line);) {
    std::istringstream words(line);
    std::string kind;
    std::string name;
    std::string word;
    words >> kind >> name >> std::ws;
    if (std::size_t length = 0; kind == "d" && words >> length)
      file.add_dimension(name, length % 13);
    if (kind == "t" && std::getline(words, word)) file.set_text(last, name.c_str(), word);
    if (kind == "n" && words >> word)
      file.set_number(last, name.c_str(), std::strtod(word.c_str(), nullptr));
    if (kind != "v") continue;
    std::vector<Dimension> dimensions;
    while (words >> word && word != "=" && dimensions.size() < 4) {
      if (const auto dimension = file.find_dimension(word)) dimensions.push_back(*dimension);
    }
    last = file.add_variable(name, NC_DOUBLE, dimensions);
    std::vector<double>& numbers = variables.emplace_back(last, 0).second;
    while (words >> word) numbers.push_back(std::strtod(word.c_str(), nullptr));
    if (numbers.empty()) numbers.push_back(0);
    for (std::size_t at = 0; numbers.size() < product(last.shape()); ++at)
      numbers.push_back(numbers[at]);
    numbers.resize(product(last.shape()));
  }
  file.end_definitions();
  for (const auto& [variable, numbers] : variables) file.write(variable, numbers);
  file.close();
}

// However odd the cells, the searches must agree on them.
void compare_searches(const Grid& source, const Grid& target) {
  const Edges edges = source.is_lat_lon() && target.is_lat_lon() ? Edges::straight : Edges::mixed;
  const Scene scene(source, target, edges, 1e-6, 1);
  require(CpuIndexedSearch(scene.grids, 1).run({}) == AllPairsSearch(scene.grids).run({}));
}

}  // namespace

void grid_target(const std::filesystem::path& path) {
  struct Scratch {
    Path name = std::filesystem::temp_directory_path() / ("assay-fuzz-" + std::to_string(getpid()));
    ~Scratch() { std::filesystem::remove(name); }
  } const scratch;
  std::ifstream recipe(path);
  cook(recipe, NetcdfWriter(scratch.name, scratch.name, {NC_FORMAT_CLASSIC}));
  const NetcdfFile file(scratch.name);
  const NetcdfFile data(scratch.name);
  const Grid grid =
      std::filesystem::file_size(path) % 3 == 0
          ? read_target_grid(file)
          : read_source_grid(file, std::filesystem::file_size(path) % 3 == 1 ? &file : &data);
  for (const double lat : grid.lats()) require(std::fabs(lat) <= 90);
  for (const double lon : grid.lons()) require(std::isfinite(lon));
  const Grid other = lat_lon_grid(5, 3);
  compare_searches(grid, other);
  compare_searches(other, grid);
  for (const std::string& name : FieldChoice(file, grid).fields) {
    const Variable field = file.variable(name);
    const Placement placement = require_placement(file, field, grid, grid.tiles()[0]);
    std::vector<Dimension> horizontal;
    for (const std::size_t axis : placement.horizontal)
      horizontal.push_back(field.dimensions[axis]);
    SameGridCheck(file, grid).require(field, horizontal);
    combination_of(file, field, horizontal);
    for (const std::string& word : names_in(file.text(field, "cell_measures")))
      require(!word.empty() && !word.ends_with(':'));
  }
}
