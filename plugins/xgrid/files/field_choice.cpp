#include "files/field_choice.hpp"

#include "files/conventions.hpp"
#include "files/coordinates.hpp"
#include "files/placement.hpp"

#include <algorithm>

namespace xgrid {
namespace {

// Its numbers stand for classes, such as kinds of soil, which have no mean.
bool is_categorical(const NetcdfFile& file, const Variable& variable) {
  return !file.text(variable, "flag_meanings").empty() && !file.number(variable, "scale_factor");
}

// Of any grid, such as the edges and nodes of a mesh.
std::set<std::string> horizontal_dimensions(const NetcdfFile& file) {
  std::set<std::string> names;
  for (const Variable& variable : file.variables()) {
    const auto& dimensions = variable.dimensions;
    if (file.text(variable, "cf_role").ends_with("_connectivity") && !dimensions.empty())
      names.insert(std::ranges::max(dimensions, {}, &Dimension::length).name);
    if (role_of(file, variable) != Role::none && dimensions.size() == 1)
      names.insert(dimensions[0].name);
  }
  return names;
}

void add_notice(std::vector<std::string>& notices, const std::vector<std::string>& names,
                const char* reason) {
  constexpr std::size_t most_shown = 8;
  std::string list;
  for (const std::string& name : std::span(names).first(std::min(names.size(), most_shown)))
    list += (list.empty() ? "" : ", ") + name;
  if (names.size() > most_shown)
    list += " and " + std::to_string(names.size() - most_shown) + " more";
  if (!names.empty()) notices.push_back(std::string(reason) + ": " + list);
}

}  // namespace

FieldChoice::FieldChoice(const NetcdfFile& file, const Grid& grid) {
  const std::set<std::string> of_grids = grid_variables(file);
  const std::set<std::string> horizontal = horizontal_dimensions(file);
  const auto is_horizontal = [&](const Dimension& each) { return horizontal.contains(each.name); };
  std::set<std::string> named{grid.origin.lon, grid.origin.lat};
  for (const Variable& variable : file.variables()) {
    for (const std::string& name : names_in(file.text(variable, "coordinates"))) named.insert(name);
    named.insert(file.text(variable, "bounds"));
  }
  std::vector<Variable> elsewhere;
  std::vector<std::string> classes;
  std::vector<std::string> angles;
  std::vector<std::string> empty;
  for (const Variable& variable : file.variables()) {
    if (of_grids.contains(variable.name)) {
      if (variable.dimensions.size() > 1 && role_of(file, variable) != Role::none &&
          !named.contains(variable.name) && !variable.name.starts_with("grid_corner"))
        angles.push_back(variable.name);
    } else if (product(variable.shape()) == 0) {
      empty.push_back(variable.name);
    } else if (find_placement(file, variable, grid, grid.tiles()[0])) {
      (is_categorical(file, variable) ? classes : fields).push_back(variable.name);
    } else if (is_on_cells(file, variable, grid) ||
               std::ranges::any_of(variable.dimensions, is_horizontal)) {
      elsewhere.push_back(variable);
    } else {
      copies.push_back(variable.name);
    }
  }
  if (fields.empty() && !classes.empty())
    file.fail(classes[0],
              " holds classes; to average them all the same, name it with scalar_field");
  if (fields.empty() && !elsewhere.empty() && !grid.origin.is_datas_own)
    require_placement(file, elsewhere.back(), grid, grid.tiles()[0]);
  if (fields.empty())
    file.fail("it has no field on the ", grid.size_text(), " cells of ", grid.name());
  std::vector<std::string> names;
  for (const Variable& variable : elsewhere) names.push_back(variable.name);
  add_notice(notices, names, "left out, since they are not on the source's cells");
  add_notice(notices, classes, "left out, since they hold classes and were not named");
  add_notice(notices, angles, "left out, since they look like coordinates and were not named");
  add_notice(notices, empty, "left out, since they are empty");
  int groups = 0;
  file.check(nc_inq_grps(file.id(), &groups, nullptr), "count", "its groups");
  if (groups > 0) notices.emplace_back("the file's groups are left out");
}

std::set<std::string> cell_measures(const NetcdfFile& file) {
  std::set<std::string> names;
  for (const Variable& variable : file.variables()) {
    for (const std::string& name : names_in(file.text(variable, "cell_measures")))
      names.insert(name);
    if (file.text(variable, "standard_name") == "cell_area") names.insert(variable.name);
  }
  return names;
}

}  // namespace xgrid
