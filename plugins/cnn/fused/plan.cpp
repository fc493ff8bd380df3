#include "fused/plan.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace cnn {
namespace {

int knob(const char* name, int usual) {  // KNOB
  const char* text = std::getenv(name);  // KNOB
  return text ? std::atoi(text) : usual;  // KNOB
}  // KNOB

// The size of the pieces, when `count` is cut into as few equal ones as `most` allows.
int even_piece(int count, int most) {
  return divide_up(count, divide_up(count, most));
}

// Several blocks share a multiprocessor, and compute while the others wait for their pixels.
#define usual_stage_bytes knob("STAGE", 32 << 10)
#define usual_warps knob("WARPS", 4)

void choose_tiles(Plan& plan, int real_bytes) {
  const Shape& shape = plan.shape;
  const int across = shape.patches_across();
  const int side = shape.filter_side;
  const int room = usual_stage_bytes / plan.images() / real_bytes;  // Pixels of each image.
  const int busy_patches = divide_up(usual_warps, plan.tile_banks.value);
  const int whole_patches = room / shape.taps();
  plan.tile_rows = 1;
  plan.chunk = {side, side};
  if (whole_patches >= across) {
    plan.tile_columns = across;
    plan.tile_rows = even_piece(across, whole_patches / across);
    if (across > 1 || plan.tile_banks.value >= usual_warps) return;
  }
  const int aligned = 16 / std::gcd(16, side * real_bytes);  // Patches in whole 16 bytes.
  if (across > 1 && whole_patches >= busy_patches) {
    const int unit = aligned <= whole_patches ? aligned : 1;
    plan.tile_columns = unit * even_piece(divide_up(across, unit), whole_patches / unit);
    return;
  }
  // Each warp has one job, whose sums stay in registers from chunk to chunk.
  plan.tile_columns = side * busy_patches > room ? 1 : even_piece(across, busy_patches);
  const int share = room / std::max(busy_patches, plan.tile_columns.value);
  plan.chunk.rows = even_piece(side, std::max(share / side, 1));
  if (side > room) plan.chunk.columns = round_up(even_piece(side, room), fragment_depth);
}

void lay_out_pixels(Plan& plan, int real_bytes) {
  const Shape& shape = plan.shape;
  const int tile_width = plan.tile_columns.value * shape.filter_side;
  plan.copy_size = std::gcd(16 / real_bytes, shape.input_side);
  if (plan.tiles.columns > 1) plan.copy_size = std::gcd(plan.copy_size, tile_width);
  plan.row_copies = divide_up(plan.tile_columns.value * plan.chunk.columns, plan.copy_size);
  plan.image_copies = plan.tile_rows * plan.chunk.rows * plan.row_copies.value;
  // An odd multiple of 4 puts the images of a fragment in different banks.
  plan.image_stride = round_up(plan.image_copies.value * plan.copy_size, 4) | 4;
  plan.stage_bytes = plan.images() * std::max(plan.image_stride * real_bytes,
                                              plan.warps * most_fused_outputs * 8);
  plan.shared_bytes = plan.stage_bytes + plan.steps * fragment_depth * 4;
}

}  // namespace

Plan::Plan(const Shape& shape, int real_bytes) : shape(shape) {
  // Few filters are bound by memory, which favours long rows of few images. Many are bound by
  // arithmetic, which favours using each operand often.
  const bool many_filters = shape.filters > knob("MANY", 2 * fragment_columns);
  image_fragments = many_filters ? 2 : 1;
  filter_fragments = many_filters ? 4 : std::min(2, divide_up(shape.filters, fragment_columns));
  banks = divide_up(shape.filters, filter_fragments * fragment_columns);
  tile_banks = even_piece(banks, usual_warps);
  bank_tiles = divide_up(banks, tile_banks.value);

  choose_tiles(*this, real_bytes);
  tiles = {divide_up(shape.patches_across(), tile_rows),
           divide_up(shape.patches_across(), tile_columns.value)};
  chunks = {divide_up(shape.filter_side, chunk.rows), divide_up(shape.filter_side, chunk.columns)};
  steps = divide_up(chunk.area(), fragment_depth);
  const int jobs = tile_rows * tile_columns.value * tile_banks.value;
  warps = chunks.area() > 1 ? jobs : even_piece(jobs, many_filters ? usual_warps : knob("MOST", most_warps(1)));
  lay_out_pixels(*this, real_bytes);

  // Partial scores must be few beside the pixels.
  const int tile_pixels = tile_rows * tile_columns.value * shape.taps();
  band_tiles = even_piece(tile_count(), divide_up(knob("BAND", 400), tile_pixels));
  group_bands = even_piece(bands(), divide_up(knob("GROUP", 2000), tile_pixels * band_tiles));
}

}  // namespace cnn
