#pragma once

#include "common/elements.hpp"
#include "common/value.hpp"
#include "worker/memory/block.hpp"

#include <assay/abi.h>

namespace assay::host {

enum class Maker : std::uint8_t { workload, variant, added_variant };

inline constexpr const char* length_suffix = ".length";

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

  Block own;                       // The workload's copy, on the host. Scratch has none.
  Block live;                      // The variant's.
  std::optional<Block> set_aside;  // That, while `live` is memory that run has given instead.
  std::optional<Block> shared;     // An input's draw, if that is not in `own`.

  Digest drawn = 0;                          // Of an input's draw,
  std::optional<Digest> loaded;              // and of what `live` should hold.
  std::optional<std::uint64_t> said_length;  // By set_length, in the latest run.

  Bytes draw() const { return shared ? shared->bytes() : own.bytes(); }
  bool has(std::uint32_t flags) const { return (asked.flags & flags) != 0; }
  bool holds_floats() const { return is_floating(asked.element); }
  bool is_in_place() const { return asked.role == ASSAY_IN_OUT; }
  bool is_length() const { return name.ends_with(length_suffix); }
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

struct Poisoning {
  bool without_nan = false;   // Floats are then finite, and bools 0 or 1.
  bool in_place_too = false;  // Although those arrays hold an input.
};

// The named arrays of one case, and the copying between the workload's and the variant's.
class Arrays {
 public:
  // A tool makes one run, so on the host the two sides can share their memory.
  void use(Gpu* gpu, bool is_tool);

  void make(const std::string& name, const assay_array& description, Maker maker);
  // The workload's array for another draw. Null unless it was made just so.
  Array* find_again(const std::string& name, const assay_array& description);
  std::size_t count_made_by_workload() const;
  // `role` chooses between the halves of an in-out array.
  assay_array view(std::string_view name, std::uint32_t role, bool for_variant);
  Array& find(std::string_view name, std::uint32_t role);
  void set_length(std::string_view name, std::uint64_t length);
  // Until take_back, the answer is read from there.
  void give_output(std::string_view name, void* data);
  void take_back();

  // Leaves the workload's, for another variant.
  void remove_variants();

  // Those of this role, but for any that serve all chunks and have had the first.
  std::vector<Array*> due(std::uint32_t role);
  void end_first_chunk() { first_chunk_ = false; }

  // Call it whenever the workload has filled its inputs.
  void note_inputs();
  Digest digest_inputs(bool timed_only);
  // Gives the variant all of them. Returns the seconds on the bus, for those that are timed.
  double upload_inputs();
  // Gives it those that it lacks, or on the GPU enqueues that. `warms` leaves them in L2.
  void load_inputs(bool warms);
  // How much of that is in host memory, and meant for run.
  std::size_t host_bytes_to_load();
  // Undoes a run's work in place, and returns whether there is any.
  bool restore_in_place();

  // Floats become NaN. Integers get a pattern that differs from one call to the next, so that no
  // answer can equal the poison both times.
  void poison_outputs(Poisoning how = {});
  bool holds_only_poison(const Array& output) const;  // In the workload's copy.
  // Whether there are outputs, and none of them has an element.
  bool outputs_are_empty() const;

  // Reads the lengths that run gave, and throws Wrong if one is too long for good.
  bool all_have_room();
  // Moves those that lacked it.
  void grow();
  Digest digest_outputs();  // The variant's, with their lengths.
  // Gives the workload the outputs. Returns the seconds on the bus, for those that are timed.
  double download_outputs();
  // After that, makes this output the input of the next run, for both sides.
  void carry(std::string_view output_name, std::string_view input_name);
  // Throws Wrong.
  void check_outputs_for_nan();

  // Those of `names` that this case has.
  std::vector<SavedArray> copy_out(const Names& names) const;

  const std::vector<Array>& all() const { return arrays_; }

 private:
  Array& add(const std::string& name, const assay_array& description, Maker maker,
             std::uint32_t role);
  void allocate(Array& array);
  std::uint8_t poison_of(const Array& array) const;
  std::uint64_t length_given(const Array& output);

  Gpu* gpu_ = nullptr;
  bool is_tool_ = false;
  std::vector<Array> arrays_;
  bool first_chunk_ = true;
  std::uint8_t integer_poison_ = 0x5A;
};

}  // namespace assay::host
