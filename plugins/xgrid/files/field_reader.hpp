// The fields of a tiled data file, as a sequence of horizontal slices.
#pragma once

#include "files/tiled_variable.hpp"
#include "proof/overlap_check.hpp"
#include "remap/slices.hpp"

#include <map>

namespace xgrid {

// The Recipe for an interp_method, and the reverse.
std::optional<Recipe> recipe_named(const std::string& method);
const char* method_name(Recipe recipe);

// From 1, inclusive.
struct Selection {
  std::optional<std::size_t> begin;
  std::optional<std::size_t> end;
};

struct FieldRequest {
  Path file;
  std::vector<std::string> names;  // Empty for all.
  Recipe method = first_order;
  bool can_use_order_2 = false;
  Selection levels;
  Selection steps;
  std::string weight_field;
  Path weight_file;  // Empty for the data's own file.
  Path associated_folder;
  bool scales_by_cover = false;  // As in Slices.
};

// The part of a leading dimension that is remapped.
struct Extent {
  Dimension dimension;
  char axis;
  std::size_t first;
  std::size_t count;
};

struct Field {
  TiledVariable data;
  std::vector<Extent> extents;
  Recipe recipe;
  std::optional<TiledVariable> measure;
  bool lacks_measure = false;  // One that it names is kept elsewhere.
  bool is_weighted = false;    // By the weight field.

  // The indices, among those selected, of its slice with this number.
  Indices position(std::size_t number) const;
};

struct Slice {
  const Field* field;
  std::size_t number;

  // As in "temp, time 2, pfull 1", counting from 1 in the input.
  std::string describe() const;
};

class FieldReader {
 public:
  FieldReader(const FieldRequest& request, const Scene& scene, FileBatch& files);
  FieldReader(const FieldReader&) = delete;
  FieldReader& operator=(const FieldReader&) = delete;

  const NetcdfFile& file() const { return data_->front(); }
  const Grid& grid() const { return scene_.source; }
  std::span<const Field> fields() const { return fields_; }
  // What was named, and lies on no cells.
  std::span<const Variable> copies() const { return copies_; }
  // The selected part of each dimension, by its name.
  const std::map<std::string, Extent>& extents() const { return extents_; }
  // In order of time, as record files are laid out.
  std::span<const Slice> slices() const { return slices_; }
  bool any_has(Recipe bits) const;
  bool needs_scales() const;

  // `scales` is empty unless needs_scales().
  void read(const Slice& slice, std::span<double> values, std::span<double> scales) const;

 private:
  const TiledFile& open(const Path& name, FileBatch& files);
  void add(const std::string& name, const FieldRequest& request, FileBatch& files);
  void add_all(const FieldRequest& request, FileBatch& files);
  void add_measure(Field& field, const FieldRequest& request, FileBatch& files);
  void add_weight(const FieldRequest& request, FileBatch& files);
  void add_formula_terms(const FieldRequest& request, FileBatch& files);
  void list_slices();
  void read_scales(const Field& field, const Indices& at, std::span<double> values,
                   std::span<double> scales) const;

  const Scene& scene_;
  std::vector<std::pair<CellIndex, double>> shares_;  // As in OddCells, but quick to go through.
  bool scales_by_cover_;
  std::map<Path, TiledFile> opened_;
  TiledFile data_;
  std::set<std::string> added_;
  std::set<std::string> measures_;  // The fields that are summed for being cell measures.
  std::vector<Field> fields_;
  std::vector<Variable> copies_;
  std::map<std::string, Extent> extents_;
  std::optional<TiledVariable> weight_;
  std::vector<Slice> slices_;
  // A field's slices mostly share their scales.
  mutable const Field* last_read_ = nullptr;
  mutable Indices last_position_;
  mutable std::vector<double> last_scales_;
};

}  // namespace xgrid
