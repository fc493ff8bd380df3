// How the studio draws a case. A workload's show(Case&, Drawing&) adds layers to the drawing.
#pragma once

#include <assay/case.hpp>

namespace assay {
namespace detail {

// An image's outer edges, in the units of its axes. Without them, the axes count pixels.
struct Edges {
  double left = 0;
  double right = 0;
  double top = 0;
  double bottom = 0;
};

// Where `low` equals `high`, the values themselves give the range.
struct FieldStyle {
  double low = 0;  // The ends of the colour scale.
  double high = 0;
  Edges edges = {};
};

struct PointStyle {
  double low = 0;  // Of the square or cube that is drawn around them.
  double high = 0;
  // Lets the user edit points that lie on an image. They come back as a CSV file with the columns
  // x and y in this parameter, together with these settings, written as in "units: pixels".
  const char* file = nullptr;
  const char* file_settings = nullptr;
};

}  // namespace detail

// Each call copies what it needs. Layers with one title share a panel.
class Drawing {
 public:
  using FieldStyle = detail::FieldStyle;
  using PointStyle = detail::PointStyle;

  explicit Drawing(assay_case* raw) : raw_(raw) {}

  // An image, in rows from the top, with a colour for each whole number.
  template <class Values>
  void labels(const std::string& title, const Values& values, Extent width) {
    add(title, layer_of(ASSAY_LABELS, rows_of(values, width), {}));
  }

  // Likewise, with a colour scale. NaN is left blank.
  template <class Values>
  void field(const std::string& title, const Values& values, Extent width, FieldStyle style = {}) {
    assay_layer layer = layer_of(ASSAY_FIELD, rows_of(values, width), {style.low, style.high});
    const auto [left, right, top, bottom] = style.edges;
    std::ranges::copy(std::array{left, right, top, bottom}, layer.edges);
    add(title, layer);
  }

  // With two or three numbers each. On an image, two are a column and a row.
  template <class Values>
  void points(const std::string& title, const Values& places, Extent axes, PointStyle style = {}) {
    add(title, layer_of(ASSAY_POINTS, rows_of(places, axes), style));
  }

  // Points that are drawn as darts along their headings.
  template <class Values, class Headings>
  void darts(const std::string& title, const Values& places, const Headings& headings, Extent axes,
             PointStyle style = {}) {
    assay_layer layer = layer_of(ASSAY_POINTS, rows_of(places, axes), style);
    layer.headings = rows_of(headings, axes);
    add(title, layer);
  }

 private:
  template <class Values>
  static assay_array rows_of(const Values& values, Extent width) {
    using Element = std::ranges::range_value_t<Values>;
    const auto count = static_cast<std::int64_t>(std::size(values));
    if (width.length < 1 || count % width.length != 0)
      throw Error("cannot draw ", count, " values in rows of ", width.length);
    return {detail::element_of<Element>(),          0, 0, 2, {count / width.length, width.length},
            const_cast<Element*>(std::data(values))};
  }

  static assay_layer layer_of(std::uint32_t kind, const assay_array& values,
                              const PointStyle& style) {
    assay_layer layer{};
    layer.size = sizeof layer;
    layer.kind = kind;
    layer.values = values;
    layer.low = style.low;
    layer.high = style.high;
    layer.file = style.file;
    layer.file_settings = style.file_settings;
    return layer;
  }

  void add(const std::string& title, assay_layer layer) {
    layer.title = title.c_str();
    if (const assay_status status = raw_->add_layer(raw_, &layer); status != ASSAY_OK)
      throw Failure(status, raw_->get_message(raw_));
  }

  assay_case* raw_;
};

}  // namespace assay
