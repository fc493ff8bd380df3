#pragma once

#include "worker/memory/block.hpp"

namespace assay::host {

// The digests of several regions, wherever each is, in the order in which they were added.
class Reading {
 public:
  void add(const Block& block, const Region& region) {
    if (block.gpu() != nullptr) gpu_ = block.gpu();
    Side& side = block.gpu() != nullptr ? device_ : host_;
    side.regions.push_back(region);
    side.places.push_back(digests_.size());
    digests_.push_back(0);
  }
  void add(const Block& block, Bytes part) { add(block, Region{part.data(), part.size()}); }
  void add(const Block& block) { add(block, block.bytes()); }

  // The three steps of take(), for a reading whose moment matters.
  void enqueue() const {
    if (gpu_ != nullptr) gpu_->enqueue_digests(device_.regions);
  }
  void read_host() {
    for (std::size_t index = 0; index < host_.places.size(); ++index)
      digests_[host_.places[index]] = digest_of(host_.regions[index]);
  }
  std::vector<Digest> await() {
    const auto from_device = gpu_ != nullptr ? gpu_->await_digests() : std::vector<Digest>();
    for (std::size_t index = 0; index < from_device.size(); ++index)
      digests_[device_.places[index]] = from_device[index];
    return digests_;
  }

  std::vector<Digest> take() {
    enqueue();
    read_host();
    return await();
  }

 private:
  struct Side {
    std::vector<Region> regions;
    std::vector<std::size_t> places;
  };

  Gpu* gpu_ = nullptr;
  Side host_;
  Side device_;
  std::vector<Digest> digests_;
};

// One digest for several.
inline Digest combined(const std::vector<Digest>& digests) {
  return digest_of(
      {reinterpret_cast<const std::byte*>(digests.data()), digests.size() * sizeof(Digest)});
}

}  // namespace assay::host
