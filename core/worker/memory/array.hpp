#pragma once

#include "worker/memory/block.hpp"

#include <assay/abi.h>

#include <optional>
#include <string>
#include <utility>

namespace assay::host {

enum class Maker : std::uint8_t { workload, variant, added_variant };

// An input, an output or scratch. An in-out array is an input and an output with one `live`.
struct Array {
  Array(std::string name, Maker maker, const assay_array& asked, std::uint32_t role)
      : name(std::move(name)),
        maker(maker),
        asked(asked),
        role(role),
        room(asked.rank > 0 ? asked.shape[0] : 1),
        length(room) {}

  std::string name;
  Maker maker;
  assay_array asked;  // As it was described, whatever it has grown to since.
  std::uint32_t role;
  std::int64_t room;    // The first side, as the variant sees it,
  std::int64_t length;  // and as the workload does.

  Block own;   // The workload's copy, on the host. Scratch has none.
  Block live;  // The variant's.

  Digest drawn = 0;                          // Of an input's `own`,
  std::optional<Digest> loaded;              // and of what `live` should hold.
  std::optional<std::uint64_t> said_length;  // By set_length, in the latest run.

  bool has(std::uint32_t flags) const { return (asked.flags & flags) != 0; }
  bool holds_floats() const { return asked.element >= ASSAY_FLOAT32; }
  bool is_in_place() const { return asked.role == ASSAY_IN_OUT; }
  bool varies() const { return has(ASSAY_VARIABLE_LENGTH | ASSAY_MAY_GROW); }
  // Whether the timed work has to do with it. An added variant cannot excuse its own outputs.
  bool is_timed() const { return !has(ASSAY_CHECK_ONLY) || maker == Maker::added_variant; }

  assay_array described(std::int64_t first_side) const {
    assay_array description = asked;
    description.role = role;
    if (asked.rank > 0) description.shape[0] = first_side;
    return description;
  }
  // The part of `own` that is in use.
  Bytes used() const {
    return length == room ? own.bytes() : own.bytes().first(own.bytes().size() / room * length);
  }
};

}  // namespace assay::host
