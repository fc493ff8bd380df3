#pragma once

#include "common/value.hpp"
#include "worker/memory/array.hpp"

#include <string>
#include <vector>

namespace assay::host {

struct Poisoning {
  bool without_nan = false;   // Floats get the integers' pattern, and are then finite.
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
  void set_length(std::string_view name, std::uint64_t length);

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
  // Gives the workload the outputs. Returns the seconds on the bus, for those that are timed.
  double download_outputs();
  // Throws Wrong.
  void check_outputs_for_nan();

  // Those of `names` that this case has.
  std::vector<SavedArray> copy_out(const Names& names) const;

  const std::vector<Array>& all() const { return arrays_; }

 private:
  Array& add(const std::string& name, const assay_array& description, Maker maker,
             std::uint32_t role);
  void allocate(Array& array);
  Array& find(std::string_view name, std::uint32_t role);
  std::uint8_t poison_of(const Array& array) const;
  std::uint64_t length_given(const Array& output);

  Gpu* gpu_ = nullptr;
  bool is_tool_ = false;
  std::vector<Array> arrays_;
  bool first_chunk_ = true;
  std::uint8_t integer_poison_ = 0x5A;
};

}  // namespace assay::host
