#include "engine/plan/shards.hpp"

#include <numeric>

namespace assay::host {

std::vector<std::span<const Case>> groups_of(const std::vector<Case>& cases) {
  std::vector<std::span<const Case>> groups;
  for (auto first = cases.begin(); first != cases.end();) {
    const auto end = std::find_if(first, cases.end(),
                                  [&](const Case& next) { return next.group != first->group; });
    groups.emplace_back(first, end);
    first = end;
  }
  return groups;
}

// Groups are dealt in rounds, the largest to the shard that has least. Each round starts one shard
// further on; otherwise, in a sweep over as many sizes as shards, one would get every large size.
void keep_shard(std::vector<Case>& cases, Shard shard) {
  const auto count = static_cast<std::size_t>(shard.count);
  std::vector<std::span<const Case>> groups = groups_of(cases);
  std::vector<std::size_t> loads(count);
  std::vector<std::size_t> takers(count);
  std::vector<Case> kept;
  for (std::size_t round = 0; round * count < groups.size(); ++round) {
    const auto dealt =
        std::span(groups).subspan(round * count, std::min(count, groups.size() - round * count));
    std::ranges::stable_sort(dealt, std::greater(), [](auto group) { return group.size(); });
    std::iota(takers.begin(), takers.end(), 0);
    std::ranges::rotate(takers, takers.begin() + static_cast<std::ptrdiff_t>(round % count));
    std::ranges::stable_sort(takers, {}, [&](std::size_t taker) { return loads[taker]; });
    for (std::size_t place = 0; place < dealt.size(); ++place) {
      loads[takers[place]] += dealt[place].size();
      if (std::cmp_equal(takers[place], shard.index))
        kept.insert(kept.end(), dealt[place].begin(), dealt[place].end());
    }
  }
  cases = std::move(kept);
}

}  // namespace assay::host
