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
  std::vector<Variable> elsewhere;
  std::vector<std::string> classes;
  for (const Variable& variable : file.variables()) {
    if (of_grids.contains(variable.name)) continue;
    if (find_placement(file, variable, grid, grid.tiles()[0])) {
      (is_categorical(file, variable) ? classes : fields).push_back(variable.name);
      for (const std::string& name : names_in(file.text(variable, "cell_measures")))
        measures.insert(name);
      if (file.text(variable, "standard_name") == "cell_area") measures.insert(variable.name);
    } else if (is_on_cells(file, variable, grid) ||
               std::ranges::any_of(variable.dimensions, is_horizontal)) {
      elsewhere.push_back(variable);
    } else if (product(variable.shape()) > 0) {
      copies.push_back(variable.name);
    }
  }
  if (fields.empty() && !classes.empty())
    file.fail(classes[0],
              " holds classes; to average them all the same, name it with scalar_field");
  if (fields.empty() && !elsewhere.empty() && !grid.origin.fields)
    require_placement(file, elsewhere.back(), grid, grid.tiles()[0]);
  if (fields.empty())
    file.fail("it has no field on the ", grid.size_text(), " cells of ", grid.name());
  std::vector<std::string> names;
  for (const Variable& variable : elsewhere) names.push_back(variable.name);
  add_notice(notices, names, "left out, since they are not on the source's cells");
  add_notice(notices, classes, "left out, since they hold classes and were not named");
}

}  // namespace xgrid
