#include "protocol/outcome.hpp"

namespace assay::host {

void add_samples(Measurement& all, const Measurement& more) {
  for (const Phase& phase : more.phases) {
    if (find_named(all.phases, phase.name) == nullptr) all.phases.push_back({phase.name, {}});
    std::vector<double>& phase_s = find_named(all.phases, phase.name)->times_s;
    phase_s.resize(all.times_s.size(), not_a_number);
    append(phase_s, phase.times_s);
  }
  append(all.times_s, more.times_s);
  append(all.yardsticks_s, more.yardsticks_s);
  all.is_upper_bound |= more.is_upper_bound;
  append(all.activities, more.activities);
  all.values.join(more.values);
}

}  // namespace assay::host
