#include "files/field_reader.hpp"

#include "files/field_choice.hpp"
#include "files/same_grid.hpp"

#include <assay/support/text.hpp>

#include <algorithm>
#include <iostream>

namespace xgrid {
namespace {

std::string own_method(const NetcdfFile& file, const Variable& variable) {
  return assay::lower_case(file.text(variable, "interp_method"));
}

// The output has its own.
bool describes_horizontal_axis(const NetcdfFile& file, const Variable& variable) {
  return std::ranges::any_of(variable.dimensions, [&](const Dimension& dimension) {
    const auto axis = file.find(dimension.name);
    return axis && (axis->name == variable.name || file.text(*axis, "bounds") == variable.name ||
                    variable.name == axis->name + "_bnds");
  });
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
  const std::string own = own_method(file, variable);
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

void check_selections_apply(const std::map<std::string, Extent>& extents,
                            const FieldRequest& request) {
  const auto check = [&](char axis, const Selection& chosen, const char* flag) {
    if (!chosen.begin && !chosen.end) return;
    for (const auto& [name, extent] : extents) {
      if (extent.axis == axis) return;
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

FieldReader::FieldReader(const FieldRequest& request, const Scene& scene, FileBatch& files)
    : scene_(scene),
      shares_(scene.odd_sources.shares.begin(), scene.odd_sources.shares.end()),
      scales_by_cover_(request.scales_by_cover),
      data_(open(request.file, files)) {
  // fregrid averages them if they are named.
  if (request.names.empty() || grid().is_from_file()) measures_ = cell_measures(file());
  for (const std::string& name : request.names) add(name, request, files);
  if (request.names.empty()) add_all(request, files);
  SameGridCheck check(file(), grid());
  for (const Field& field : fields_) check.require(field.data.variable(), field.data.horizontal());
  if (!request.weight_field.empty()) add_weight(request, files);
  add_formula_terms(request, files);
  if (fields_.empty()) std::cerr << "xgrid: none of the fields named is to be remapped\n";
  check_selections_apply(extents_, request);
  list_slices();
}

void FieldReader::add_all(const FieldRequest& request, FileBatch& files) {
  const FieldChoice choice(file(), grid());
  for (const std::string& name : choice.fields) add(name, request, files);
  for (const std::string& name : choice.copies) add(name, request, files);
  for (const std::string& notice : choice.notices) std::cerr << "xgrid: " << notice << '\n';
}

// In FMS a measure holds the land fraction, which is also the usual weight.
void FieldReader::add_weight(const FieldRequest& request, FileBatch& files) {
  for (const Field& field : fields_) {
    const Variable& variable = field.data.variable();
    const std::vector<std::string> names = names_in(file().text(variable, "cell_measures"));
    const auto is_local = [&](const std::string& name) {
      return !is_external(file(), variable, name);
    };
    if (!field.measure && std::ranges::none_of(names, is_local)) continue;
    const auto is_the_weight = [&](const Field& other) {
      return other.measure && other.measure->variable().name == request.weight_field;
    };
    if (!std::ranges::all_of(fields_, is_the_weight))
      std::cerr << "xgrid: weight_field is not applied, since " << variable.name
                << " has a cell measure\n";
    return;
  }
  weight_.emplace(request.weight_file.empty() ? data_ : open(request.weight_file, files),
                  request.weight_field, scene_.source);
  for (Field& field : fields_) field.is_weighted = true;
}

const TiledFile& FieldReader::open(const Path& name, FileBatch& files) {
  TiledFile& tiles = opened_[name];
  if (!tiles) tiles = open_tiles(name, scene_.source, files);
  return tiles;
}

void FieldReader::add(const std::string& name, const FieldRequest& request, FileBatch& files) {
  if (!added_.insert(name).second) return;
  const Variable variable = file().variable(name);
  if (!is_on_cells(file(), variable, grid())) {
    copies_.push_back(variable);
    if (variable.dimensions.empty() || !(request.steps.begin || request.steps.end)) return;
    const Dimension& first = variable.dimensions[0];
    if (first.is_unlimited || axis_of(file(), first) == 'T')
      extents_.emplace(first.name, select(file(), first, true, request));
    return;
  }
  if (own_method(file(), variable) == "none" || describes_horizontal_axis(file(), variable)) return;
  Field field{{data_, name, scene_.source}, {}, 0, {}};
  field.recipe =
      measures_.contains(name) ? sums : combination_of(file(), variable, field.data.horizontal());
  if ((field.recipe & (largest | smallest)) == 0)
    field.recipe |= choose_method(file(), variable, request);
  if ((field.recipe & (sums | largest | smallest)) == 0) add_measure(field, request, files);
  for (const Dimension& dimension : field.data.leading()) {
    field.extents.push_back(select(file(), dimension, field.extents.empty(), request));
    extents_.emplace(dimension.name, field.extents.back());
  }
  fields_.push_back(std::move(field));
}

void FieldReader::add_measure(Field& field, const FieldRequest& request, FileBatch& files) {
  const Variable& variable = field.data.variable();
  for (const std::string kind : {"volume", "area"}) {
    const std::string name = word_after(file().text(variable, "cell_measures"), kind);
    if (name.empty()) continue;
    const std::string other = word_after(file().text({}, "associated_files"), name);
    if (file().find(name)) {
      field.measure.emplace(data_, name, scene_.source);
    } else if (name == request.weight_field && !request.weight_file.empty()) {
      field.measure.emplace(open(request.weight_file, files), name, scene_.source);
      field.lacks_measure = true;
    } else if (!other.empty()) {
      field.measure.emplace(open(request.associated_folder / other, files), name, scene_.source);
    } else if (is_external(file(), variable, name) || (kind == "area" && grid().is_from_file())) {
      if (kind == "volume") {
        std::cerr
            << "xgrid: " << variable.name << " is not weighted by " << name
            << ", which is in another file; name both with --weight_file and --weight_field\n";
      }
      field.lacks_measure = true;
      continue;
    } else {
      file().fail("the cell measure ", name,
                  " is neither in it nor in associated_files; name it with --weight_file and "
                  "--weight_field");
    }
    field.recipe |= kind == "volume" ? by_volume : scaled_cover;
    return;
  }
}

// Hybrid levels mean nothing without their surface pressure or the like.
void FieldReader::add_formula_terms(const FieldRequest& request, FileBatch& files) {
  std::vector<std::string> terms;
  for (const auto& [name, extent] : extents_) {
    const auto axis = file().find(name);
    if (!axis) continue;
    for (const std::string& term : names_in(file().text(*axis, "formula_terms")))
      terms.push_back(term);
  }
  for (const std::string& term : terms) {
    if (file().find(term)) add(term, request, files);
  }
}

void FieldReader::list_slices() {
  for (std::size_t step = 0, before = 1; slices_.size() != before; ++step) {
    before = slices_.size();
    for (const Field& field : fields_) {
      const bool timed = !field.extents.empty() && field.extents[0].axis == 'T' &&
                         field.data.placement().others[0] == 0;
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

bool FieldReader::any_has(Recipe bits) const {
  return std::ranges::any_of(fields_,
                             [&](const Field& field) { return (field.recipe & bits) != 0; });
}

bool FieldReader::needs_scales() const {
  const auto needs_scale = [&](const auto& cell) { return scales_by_cover_ || cell.second != 0; };
  return weight_ || any_has(sums) || std::ranges::any_of(shares_, needs_scale) ||
         std::ranges::any_of(fields_, [](const Field& field) { return field.measure.has_value(); });
}

void FieldReader::read(const Slice& slice, std::span<double> values,
                       std::span<double> scales) const {
  const Field& field = *slice.field;
  if (last_read_ != nullptr && last_read_ != &field) {
    last_scales_.clear();
    last_read_->data.rest();
    if (last_read_->measure) last_read_->measure->rest();
  }
  last_read_ = &field;
  const Indices at = input_position(slice);
  field.data.read(at, values);
  if (!scales.empty()) read_scales(field, at, values, scales);

  const OddCells& odd = scene_.odd_sources;
  for (const auto& [copy, original] : odd.repeats) {  // A model may mask either of the two.
    const auto counts = [&](CellIndex cell) {
      return !std::isnan(values[cell]) && (scales.empty() || scales[cell] != 0);
    };
    if (counts(original) || !counts(copy) || odd.twisted.contains(original)) continue;
    values[original] = values[copy];
    if (!scales.empty()) scales[original] = scales[copy];
  }
  for (const auto& [cell, share] : shares_) {
    if (!scales.empty()) scales[cell] *= share;
    if (share == 0) values[cell] = missing;
  }
  for (const auto& [copy, original] : odd.repeats) {
    if (!scales.empty()) scales[copy] = missing;
  }
  for (const CellIndex cell : odd.twisted) {
    if (std::isnan(values[cell])) continue;
    if (!scales.empty() && scales[cell] == 0) {
      values[cell] = missing;
      continue;
    }
    file().fail(
        slice.describe(), " has a value in ", scene_.source.describe(cell),
        ", which crosses itself or is folded over. Mend the grid, or mark that value as missing");
  }
}

void FieldReader::read_scales(const Field& field, const Indices& at, std::span<double> values,
                              std::span<double> scales) const {
  const auto& factor = field.is_weighted ? weight_ : field.measure;
  const Indices position = factor ? matching_position(*factor, field, at) : Indices();
  if (last_scales_.empty() || position != last_position_) {
    last_position_ = position;
    last_scales_.assign(scales.size(), 1);
    if (factor) factor->read(position, last_scales_);
    if (field.measure || (field.recipe & sums) != 0) {
      std::ranges::transform(last_scales_, scene_.source_areas.of_cell, last_scales_.begin(),
                             std::divides());
    }
  }
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    const bool is_known = std::isfinite(last_scales_[cell]);
    scales[cell] = is_known ? last_scales_[cell] : 0;
    values[cell] = is_known ? values[cell] : missing;
  }
}

}  // namespace xgrid
