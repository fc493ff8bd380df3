#pragma once

#include "worker/conditions/threads.hpp"

#include <algorithm>
#include <atomic>
#include <system_error>
#include <thread>
#include <vector>

namespace assay::host {

// Calls visit(offset, size) for each part. The threads end with the pass: a pool would spin beside
// the timed run, and OpenMP's runtime is the plugin's to choose.
template <class Visit>
void in_parts(std::size_t size, Visit visit) {
  constexpr std::size_t part = 256 << 10;  // Much more, and memcpy would bypass the caches.
  constexpr std::size_t worth_a_thread = 4 << 20;
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t offset = 0; (offset = next.fetch_add(part)) < size;)
      visit(offset, std::min(part, size - offset));
  };
  std::size_t threads = size / worth_a_thread;
  if (threads > 1) threads = std::min<std::size_t>(threads, cores_within_quota());
  std::vector<std::jthread> helpers;
  try {
    while (helpers.size() + 1 < threads) {
      helpers.emplace_back([&] {
        unbind_this_thread();
        work();
      });
    }
  } catch (const std::system_error&) {
    helpers.clear();  // Under a limit on threads or address space, this thread does the rest.
  }
  work();
}

}  // namespace assay::host
