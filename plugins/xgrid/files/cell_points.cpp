#include "files/cell_points.hpp"

#include "geometry/round_cell.hpp"

#include <algorithm>

namespace xgrid {
namespace {

// fill(cell, points) gives a cell's. They are written in blocks along the first dimension.
template <class Fill>
void write_points(NetcdfWriter& file, const CellPoints& variables, CellIndex cell, std::size_t each,
                  Fill fill) {
  const Indices shape = variables.lon.shape();
  const std::size_t step = std::max<std::size_t>((1 << 18) / (product(shape) / shape[0]), 1);
  Indices start(shape.size());
  for (Indices count = shape; start[0] < shape[0]; start[0] += step) {
    count[0] = std::min(step, shape[0] - start[0]);
    std::vector<LonLat> points(product(count));
    for (std::size_t at = 0; at < points.size(); at += each)
      fill(cell++, std::span(points).subspan(at, each));
    std::vector<double> values(points.size());
    std::ranges::transform(points, values.begin(), &LonLat::lon);
    file.write(variables.lon, start, count, values.data());
    std::ranges::transform(points, values.begin(), &LonLat::lat);
    file.write(variables.lat, start, count, values.data());
  }
}

bool is_clockwise(const CellView& cell) {
  const auto& [a, b, c, d] = cell.first.at;
  if (cell.first.is_box) return (c.lon - a.lon) * (c.lat - a.lat) < 0;
  double area = 0;
  for (int part = 0; part < cell.parts(); ++part) area += round_area(RoundQuad(cell.part(part)));
  return area < 0;
}

}  // namespace

void CellPoints::write_centres(NetcdfWriter& file, const Grid& grid, CellIndex first) const {
  write_points(file, *this, first, 1,
               [&](CellIndex cell, std::span<LonLat> points) { points[0] = grid.centre(cell); });
}

void CellPoints::write_corners(NetcdfWriter& file, const Grid& grid, CellIndex first) const {
  const std::size_t each = lon.dimensions.back().length;
  write_points(file, *this, first, each, [&](CellIndex index, std::span<LonLat> points) {
    const CellView cell = grid.view().cell(index);
    for (std::size_t k = 0; k < each; ++k) points[k] = cell.corner(static_cast<int>(k));
    if (!is_clockwise(cell)) return;
    // The repeated corner must stay at the end.
    const auto is_last = [last = points.back()](LonLat point) {
      return point.lon == last.lon && point.lat == last.lat;
    };
    auto end = points.end();
    while (end - points.begin() > 2 && is_last(end[-2])) --end;
    std::reverse(points.begin() + 1, end);
    std::fill(end, points.end(), end[-1]);
  });
}

}  // namespace xgrid
