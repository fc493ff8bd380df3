// A block's way through the tiles, and its shared memory.
#pragma once

#include "fused/plan.hpp"

namespace cnn {

template <class T>
__device__ T* shared(int at) {
  extern __shared__ __align__(128) char aligned[];
  return reinterpret_cast<T*>(aligned + at);
}

// Its first bank and patch. Without HasBanks there is only one bank.
template <bool HasBanks>
struct Tile {
  int bank, left, top;

  __device__ static Tile at(const Plan& plan, int index) {
    const int place = HasBanks ? index / plan.bank_tiles : index;
    return {(index - place * plan.bank_tiles) * plan.tile_banks.value,
            place % plan.tiles.columns * plan.tile_columns.value,
            place / plan.tiles.columns * plan.tile_rows};
  }

  __device__ Tile next(const Plan& plan) const {
    if (HasBanks && bank + plan.tile_banks.value < plan.banks)
      return {bank + plan.tile_banks.value, left, top};
    if (left + plan.tile_columns.value < plan.across)
      return {0, left + plan.tile_columns.value, top};
    return {0, 0, top + plan.tile_rows};
  }

  // The patches are consecutive, as a tile is either one row high or as wide as the image.
  __device__ int first_patch(const Plan& plan) const { return top * plan.across + left; }
  __device__ int patches(const Plan& plan) const {
    return min(plan.tile_rows, plan.across - top) *
           min(plan.tile_columns.value, plan.across - left);
  }
};

}  // namespace cnn
