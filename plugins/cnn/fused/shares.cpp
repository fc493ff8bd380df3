#include "fused/shares.hpp"

#include <algorithm>

namespace cnn {

Shares::Shares(const Plan& plan, std::size_t images, std::size_t resident) : stretches{} {
  const int bands = plan.bands();
  const int groups = divide_up(bands, plan.group_bands);
  const std::size_t sets = (images + plan.images() - 1) / plan.images();
  // Each stretch must last while the blocks of the one before it end.
  std::size_t by_band = std::min(sets, resident * plan.group_bands / bands);
  if ((sets - by_band) * groups < resident || !plan.is_fused()) by_band = sets;
  std::size_t by_group = std::min(sets - by_band, resident / 2);
  if (sets - by_band - by_group < resident || lanes_for_groups(groups) > 1)
    by_group = sets - by_band;

  std::size_t first_image = 0;
  const auto stretch = [&](std::size_t count, int part_bands) {
    const Stretch made{std::min(first_image, images), blocks, part_bands,
                       divide_up(bands, part_bands), std::max(plan.group_bands / part_bands, 1)};
    first_image += count * plan.images();
    blocks += count * made.parts;
    return made;
  };
  stretches[0] = stretch(sets - by_band - by_group, bands);
  stretches[1] = stretch(by_group, plan.group_bands);
  stretches[2] = stretch(by_band, 1);
  if (plan.has_few_filters() && blocks > 2 * resident) staggered = resident;
}

}  // namespace cnn
