#include "files/field_reader.hpp"

#include <assay/support/text.hpp>

#include <algorithm>
#include <iostream>
#include <map>
#include <sstream>

namespace xgrid {
namespace {

// The word after "key:" in an attribute such as "area: mean time: point"; in "lat: area: sum" too.
std::string word_after(const std::string& attribute, const std::string& key) {
  std::istringstream words(assay::replace_all(attribute, ":", ": "));
  bool found = false;
  for (std::string word; words >> word; found = found || word == key + ":") {
    if (found && !word.ends_with(':')) return word;
  }
  return {};
}

Extent select(const NetcdfFile& file, const Dimension& dimension, bool is_first,
              const FieldRequest& request) {
  char axis = axis_of(file, dimension);
  if (axis == 'N' && is_first && dimension.is_unlimited) axis = 'T';
  const Selection chosen =
      axis == 'Z' ? request.levels : (axis == 'T' ? request.steps : Selection{});
  if (dimension.length == 0) file.fail("its dimension ", dimension.name, " is empty");
  const std::size_t begin = chosen.begin.value_or(1);
  const std::size_t end = chosen.end.value_or(dimension.length);
  if (begin > end || end > dimension.length) {
    const char* flag = axis == 'Z' ? "Klevel" : "Lstep";
    file.fail(flag, "Begin and ", flag, "End select ", begin, " to ", end, ", but ", dimension.name,
              " runs from 1 to ", dimension.length);
  }
  return {dimension, axis, begin - 1, end - begin + 1};
}

Recipe choose_method(const NetcdfFile& file, const Variable& variable,
                     const FieldRequest& request) {
  const std::string own = file.text(variable, "interp_method");
  if (own.empty() || (request.method & monotonic) != 0) return request.method;
  const auto recipe = recipe_named(own);
  if (!recipe)
    file.fail(variable.name, " has the interp_method '", own, "', which is not supported");
  if (*recipe == first_order || request.can_use_order_2) return *recipe;
  std::cerr << "xgrid: " << variable.name << " asks for " << own
            << ", which these grids do not allow; using conserve_order1\n";
  return first_order;
}

// Where a weight or a measure is to be read for a slice: their dimensions are matched by name.
Indices matching_position(const TiledVariable& factor, const Field& field, const Indices& at) {
  Indices position;
  for (const Dimension& dimension : factor.leading()) {
    const auto same =
        std::find_if(field.extents.begin(), field.extents.end(), [&](const Extent& extent) {
          return extent.dimension.name == dimension.name &&
                 extent.dimension.length == dimension.length;
        });
    if (same == field.extents.end() && dimension.length != 1) {
      factor.file().fail(factor.variable().name, " cannot weight ", field.data.variable().name,
                         ", which has no dimension ", dimension.name, " of length ",
                         dimension.length);
    }
    position.push_back(same == field.extents.end() ? 0 : at[same - field.extents.begin()]);
  }
  return position;
}

Indices input_position(const Slice& slice) {
  Indices at = slice.field->position(slice.number);
  for (std::size_t axis = 0; axis < at.size(); ++axis) at[axis] += slice.field->extents[axis].first;
  return at;
}

void check_selections_apply(std::span<const Field> fields, const FieldRequest& request) {
  const auto check = [&](char axis, const Selection& chosen, const char* flag) {
    if (!chosen.begin && !chosen.end) return;
    for (const Field& field : fields) {
      for (const Extent& extent : field.extents) {
        if (extent.axis == axis) return;
      }
    }
    std::cerr << "xgrid: no field has an axis marked " << axis << ", so " << flag << "Begin and "
              << flag << "End select nothing\n";
  };
  check('Z', request.levels, "Klevel");
  check('T', request.steps, "Lstep");
}

}  // namespace

std::optional<Recipe> recipe_named(const std::string& method) {
  for (const Recipe recipe : {first_order, second_order, Recipe{second_order | monotonic}}) {
    if (method == method_name(recipe)) return recipe;
  }
  return {};
}

const char* method_name(Recipe recipe) {
  if ((recipe & monotonic) != 0) return "conserve_order2_monotonic";
  return (recipe & second_order) != 0 ? "conserve_order2" : "conserve_order1";
}

Indices Field::position(std::size_t number) const {
  Indices at(extents.size());
  for (std::size_t axis = at.size(); axis-- > 0; number /= extents[axis].count) {
    at[axis] = number % extents[axis].count;
  }
  return at;
}

std::string Slice::describe() const {
  std::string text = field->data.variable().name;
  const Indices at = input_position(*this);
  for (std::size_t axis = 0; axis < at.size(); ++axis) {
    text += ", " + field->extents[axis].dimension.name + " " + std::to_string(at[axis] + 1);
  }
  return text;
}

FieldReader::FieldReader(const FieldRequest& request, const Grid& grid, FileBatch& files) {
  std::map<Path, TiledFile> opened;
  const auto open = [&](const Path& name) {
    TiledFile& tiles = opened[name];
    if (!tiles) tiles = open_tiles(name, grid, files);
    return tiles;
  };
  const TiledFile data = open(request.file);
  const NetcdfFile& file = data->front();
  const auto find_measure = [&](const std::string& name) {
    if (file.find(name)) return TiledVariable(data, name, grid);
    const std::string other = word_after(file.text({}, "associated_files"), name);
    if (other.empty())
      file.fail("the cell measure ", name, " is neither in it nor in associated_files");
    return TiledVariable(open(request.associated_folder / other), name, grid);
  };

  for (auto name = request.names.begin(); name != request.names.end(); ++name) {
    const Variable variable = file.variable(*name);
    const bool repeated = std::find(request.names.begin(), name, *name) != name;
    if (repeated || file.text(variable, "interp_method") == "none") continue;
    Field field{{data, *name, grid}, {}, choose_method(file, variable, request), {}};
    for (const Dimension& dimension : field.data.leading()) {
      field.extents.push_back(select(file, dimension, field.extents.empty(), request));
    }
    const std::string measure = word_after(file.text(variable, "cell_measures"), "area");
    if (word_after(file.text(variable, "cell_methods"), "area") == "sum") {
      field.recipe |= sums;
    } else if (!measure.empty()) {
      field.measure = find_measure(measure);
    }
    fields_.push_back(std::move(field));
  }
  if (fields_.empty()) file.fail("every field named has the interp_method 'none'");
  if (!request.weight_field.empty()) {
    weight_.emplace(request.weight_file.empty() ? data : open(request.weight_file),
                    request.weight_field, grid);
  }
  check_selections_apply(fields_, request);
  list_slices();
}

void FieldReader::list_slices() {
  for (std::size_t step = 0, before = 1; slices_.size() != before; ++step) {
    before = slices_.size();
    for (const Field& field : fields_) {
      const bool timed = !field.extents.empty() && field.extents[0].axis == 'T';
      if (step >= (timed ? field.extents[0].count : 1)) continue;
      std::size_t count = 1;
      for (const Extent& extent : std::span(field.extents).subspan(timed ? 1 : 0))
        count *= extent.count;
      for (std::size_t index = 0; index < count; ++index) {
        slices_.push_back({&field, step * count + index});
      }
    }
  }
}

bool FieldReader::needs_order_2() const {
  return std::any_of(fields_.begin(), fields_.end(),
                     [](const Field& field) { return (field.recipe & second_order) != 0; });
}

bool FieldReader::needs_scales() const {
  return weight_ || std::any_of(fields_.begin(), fields_.end(), [](const Field& field) {
           return field.measure || (field.recipe & sums) != 0;
         });
}

void FieldReader::read(const Slice& slice, std::span<const double> areas, std::span<double> values,
                       std::span<double> scales) const {
  const Field& field = *slice.field;
  const Indices at = input_position(slice);
  field.data.read(at, values);
  if (scales.empty()) return;

  if (weight_) {
    weight_->read(matching_position(*weight_, field, at), scales);
  } else {
    std::fill(scales.begin(), scales.end(), 1);
  }
  std::vector<double> measures(field.measure ? values.size() : 0);
  if (field.measure) field.measure->read(matching_position(*field.measure, field, at), measures);
  const bool per_area = field.measure || (field.recipe & sums) != 0;
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    if (per_area) scales[cell] *= (field.measure ? measures[cell] : 1) / areas[cell];
    if (std::isfinite(scales[cell])) continue;
    scales[cell] = 0;
    values[cell] = missing;
  }
}

}  // namespace xgrid
