#include "worker/case/layers.hpp"

#include "common/elements.hpp"
#include "worker/load/plugin_table.hpp"

#include <assay/failure.hpp>

#include <cmath>

namespace assay::host {
namespace {

constexpr std::int64_t longest_side = 2048;  // Which every WebGL takes as a texture.

std::int64_t parts_of(std::int64_t count, std::int64_t size) {
  return (count + size - 1) / size;
}

void check_table(const std::string& title, const assay_array& array) {
  if (array.rank != 2 || array.shape[0] < 0 || array.shape[1] < 1 || is_complex(array.element) ||
      element_name(array.element).empty())
    throw Error("'", title, "' must be drawn from an array of real numbers with two sides");
}

// Calls visit with each row that is kept.
template <class Visit>
void visit_rows(const assay_array& array, std::int64_t stride, Visit visit) {
  const std::size_t width = array.shape[1];
  const Numbers numbers(array.element, {static_cast<const std::byte*>(array.data),
                                        array.shape[0] * width * element_size(array.element)});
  std::vector<double> row(width);
  for (std::int64_t index = 0; index < array.shape[0]; index += stride) {
    numbers.read(index * width, std::span(row));
    visit(row);
  }
}

void copy_image(const assay_array& image, Layer& layer) {
  if (layer.rows == 0) throw Error("'", layer.title, "' has no rows to draw");
  if (layer.kind == ASSAY_LABELS && is_floating(image.element))
    throw Error("the labels of '", layer.title, "' must be integers");
  layer.stride = parts_of(std::max(layer.rows, layer.columns), longest_side);
  const std::size_t kept =
      parts_of(layer.rows, layer.stride) * parts_of(layer.columns, layer.stride);
  const auto copy = [&](auto& into, auto convert) {
    into.resize(kept);
    auto next = into.begin();
    visit_rows(image, layer.stride, [&](const std::vector<double>& row) {
      for (std::size_t at = 0; at < row.size(); at += layer.stride) *next++ = convert(row[at]);
    });
  };
  if (layer.kind == ASSAY_FIELD) {
    copy(layer.values, [](double value) { return static_cast<float>(value); });
  } else {
    copy(layer.labels, [](double label) {
      return static_cast<std::uint32_t>(static_cast<std::int64_t>(std::min(label, 0x1p62)));
    });
  }
}

void copy_points(const assay_layer& given, std::int64_t most_points, Layer& layer) {
  if (layer.columns != 2 && layer.columns != 3)
    throw Error("the points of '", layer.title, "' must have two or three coordinates each");
  layer.stride = std::max<std::int64_t>(parts_of(layer.rows, most_points), 1);
  layer.values.reserve(parts_of(layer.rows, layer.stride) * layer.columns);
  visit_rows(given.values, layer.stride, [&](const std::vector<double>& place) {
    for (const double along : place) layer.values.push_back(static_cast<float>(along));
  });
  if (given.headings.rank == 0) return;
  check_table(layer.title, given.headings);
  if (given.headings.shape[0] != layer.rows || given.headings.shape[1] != layer.columns)
    throw Error("the headings of '", layer.title, "' must have the shape of its points");
  visit_rows(given.headings, layer.stride, [&](const std::vector<double>& heading) {
    double squared = 0;
    for (const double along : heading) squared += along * along;
    const double scale = 127 / std::sqrt(squared);
    for (const double along : heading)
      layer.headings.push_back(static_cast<std::int8_t>(std::isnormal(scale) ? along * scale : 0));
  });
}

}  // namespace

Layer copy_layer(const assay_layer& given, std::int64_t most_points) {
  if (given.size < sizeof given || given.kind < ASSAY_LABELS || given.kind > ASSAY_POINTS)
    throw Error("a layer lacks its size, or is of no known kind");
  const std::string title = from_abi(given.title);
  check_table(title, given.values);
  Layer layer{given.kind,
              title,
              {given.low,
               given.high,
               {std::begin(given.edges), std::end(given.edges)},
               from_abi(given.file),
               from_abi(given.file_settings)},
              given.values.shape[0],
              given.values.shape[1]};
  given.kind == ASSAY_POINTS ? copy_points(given, most_points, layer)
                             : copy_image(given.values, layer);
  return layer;
}

}  // namespace assay::host
