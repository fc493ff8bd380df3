#include "fused/plan.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace cnn {
namespace {

// The size of the pieces, when `count` is cut into as few equal ones as `most` allows.
int even_piece(int count, int most) {
  return divide_up(count, divide_up(count, most));
}

// A whole row of patches may take `row_bytes`, as it is contiguous in memory.
void choose_tiles(Plan& plan, int real_bytes, int stage_bytes, int row_bytes) {
  plan.tile_rows = 1;
  const int across = plan.across;
  const int side = plan.shape.filter_side;
  const int pixel_bytes = plan.images() * real_bytes;
  const std::int64_t patch_bytes =
      std::int64_t{plan.shape.taps()} * pixel_bytes + plan.patch_weights() * real_bytes;
  const auto whole_patches = static_cast<int>(stage_bytes / patch_bytes);
  const int busy_patches = most_warps / plan.tile_banks.value;
  plan.chunk = {side, side};
  plan.warps_share_job = plan.has_few_filters() && side >= 24;
  if (!plan.warps_share_job && whole_patches >= busy_patches) {
    if (across * patch_bytes + plan.shape.taps() * plan.staged_tap_bytes() <= row_bytes) {
      plan.tile_columns = across;
      plan.tile_rows = even_piece(across, std::max(whole_patches / across, 1));
      return;
    }
    const int aligned = 16 / std::gcd(16, side * real_bytes);  // Patches in whole 16 bytes.
    const int unit = aligned <= whole_patches ? std::max(aligned, busy_patches) : busy_patches;
    plan.tile_columns =
        std::min(across, unit * even_piece(divide_up(across, unit), whole_patches / unit));
    return;
  }
  // Each warp has at most one job, whose sums stay in registers from chunk to chunk.
  const auto taps_beside = [&](int patches) {
    return stage_bytes / (patches * pixel_bytes + plan.staged_tap_bytes());
  };
  const int patches = plan.warps_share_job || side > taps_beside(busy_patches) ? 1 : busy_patches;
  const int taps = taps_beside(patches);
  plan.tile_columns = even_piece(across, patches);
  plan.chunk.rows = even_piece(side, std::max(taps / side, 1));
  if (side > taps) plan.chunk.columns = round_up(even_piece(side, taps), fragment_depth);
}

void lay_out_shared_memory(Plan& plan, int real_bytes) {
  const Shape& shape = plan.shape;
  const int tile_width = plan.tile_columns.value * shape.filter_side;
  plan.copy_size = std::gcd(16 / real_bytes, shape.input_side);
  if (plan.tiles.columns > 1) plan.copy_size = std::gcd(plan.copy_size, tile_width);
  plan.width = round_up(plan.tile_columns.value * plan.chunk.columns, plan.copy_size);
  const int rows = plan.tile_rows * plan.chunk.rows;
  plan.row_copies = plan.width / plan.copy_size;
  plan.image_copies = rows * plan.row_copies.value;
  const bool is_aligned = plan.copy_size * real_bytes == 16;
  const int run = plan.width == shape.input_side ? rows * plan.width : plan.width;
  plan.has_long_runs = is_aligned && run * real_bytes >= 1024;
  // A copy that shifts its bytes within their sectors takes four times as many requests to L2. That
  // costs more than the bank conflicts, which an odd multiple of 4 between images would avoid.
  const int sector = sector_bytes / real_bytes;
  plan.pitch = plan.width +
               (is_aligned && (shape.input_side - plan.width) % sector != 0 ? plan.copy_size : 0);
  const int unit = is_aligned ? sector : 4;
  plan.image_stride = round_up(rows * plan.pitch, unit) | unit;

  const int taps = plan.steps * fragment_depth;
  // Weights are copied in whole sectors, and read past their end.
  const int weights = plan.tile_rows * plan.tile_columns.value * plan.patch_weights() +
                      (fragment_depth + 2) * most_fused_outputs;
  const int scores = plan.images() * most_fused_outputs;
  plan.shared_bytes = 0;
  const auto take = [&](int bytes) {
    return std::exchange(plan.shared_bytes, plan.shared_bytes + round_up(bytes, 128));
  };
  take(plan.images() * plan.image_stride * real_bytes + sector_bytes);
  plan.at = {.weights = take(weights * real_bytes),
             .taps = take(plan.holds_taps() ? 0 : taps * plan.staged_tap_bytes()),
             .offsets = take(taps * 4),
             .exchange = take(plan.warps * scores * 8),
             .totals = take(2 * scores * real_bytes)};
}

void cut_up(Plan& plan, int real_bytes, int stage_bytes, int row_bytes) {
  choose_tiles(plan, real_bytes, stage_bytes, row_bytes);
  const int side = plan.shape.filter_side;
  plan.tiles = {divide_up(plan.across, plan.tile_rows),
                divide_up(plan.across, plan.tile_columns.value)};
  plan.chunks = {divide_up(side, plan.chunk.rows), divide_up(side, plan.chunk.columns)};
  plan.steps = divide_up(plan.chunk.area(), fragment_depth);
  const int jobs = plan.tile_rows * plan.tile_columns.value * plan.tile_banks.value;
  plan.warps = plan.warps_share_job ? most_warps : even_piece(jobs, most_warps);
  lay_out_shared_memory(plan, real_bytes);
}

}  // namespace

Plan::Plan(const Shape& shape, int real_bytes, int most_shared_bytes, bool may_hold_taps)
    : shape(shape),
      may_hold_taps(may_hold_taps),
      across(shape.patches_across()),
      used_side(across * shape.filter_side) {
  // Few filters are bound by memory, which favours long rows of few images. Many are bound by
  // arithmetic, which favours using each operand often.
  const bool many_filters = shape.filters > 2 * fragment_columns;
  image_fragments = many_filters ? 2 : 1;
  filter_fragments = many_filters ? 4 : divide_up(shape.filters, fragment_columns);
  banks = divide_up(shape.filters, filter_fragments * fragment_columns);
  tile_banks = even_piece(banks, most_warps);
  bank_tiles = divide_up(banks, tile_banks.value);
  tile_filters = is_fused() && bank_tiles > 1
                     ? tile_banks.value * filter_fragments * fragment_columns
                     : shape.filters;

  // Several blocks share a multiprocessor, and compute while the others wait for their stages.
  if (most_shared_bytes > 128 << 10) {
    cut_up(*this, real_bytes, many_filters ? 40 << 10 : 48 << 10,
           many_filters ? 40 << 10 : 96 << 10);
  } else {
    cut_up(*this, real_bytes, 20 << 10, 20 << 10);
    if (shared_bytes > most_shared_bytes) cut_up(*this, real_bytes, 16 << 10, 16 << 10);
  }

  // Partial scores must be few beside the pixels.
  const int tile_pixels = tile_rows * tile_columns.value * shape.taps();
  band_tiles = even_piece(tile_count(), divide_up(many_filters ? 400 : 750, tile_pixels));
  group_bands = even_piece(bands(), divide_up(2000, tile_pixels * band_tiles));
}

}  // namespace cnn
