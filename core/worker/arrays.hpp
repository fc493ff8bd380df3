#pragma once

#include "common/case.hpp"
#include "worker/gpu.hpp"

#include <assay/abi.h>
#include <assay/support/host_buffer.hpp>

#include <memory>
#include <string>
#include <vector>

namespace assay::host {

// The named arrays of one case. With a GPU, inputs and outputs have a copy on each side, unless
// they are made to stay on the host.
class Arrays {
 public:
  void use(Gpu* gpu) { gpu_ = gpu; }

  void make(const std::string& name, const assay_array& description);
  // With `data` on the GPU, or on the host.
  assay_array view(std::string_view name, bool on_gpu) const;

  // Both return the seconds spent on the arrays that are not there only for checking.
  double upload_inputs() { return transfer(ASSAY_INPUT); }
  double download_outputs() { return transfer(ASSAY_OUTPUT); }

  // Floats become NaN. Integers get a pattern that differs from one call to the next, so that no
  // answer can equal the poison both times.
  // With `without_nan`, floats get that pattern too, and are then finite.
  void poison_outputs(bool without_nan = false);
  // Whether there are outputs, and none of them has an element.
  bool outputs_are_empty() const;
  // Throws Wrong.
  void check_outputs_for_nan() const;

  // From here on, the calls above leave alone the arrays that serve all chunks.
  void end_first_chunk() { first_chunk_ = false; }

  // Those of `names` that this case has.
  std::vector<SavedArray> copy_out(const Names& names) const;

 private:
  struct Array {
    std::string name;
    assay_array description;
    std::size_t bytes;
    HostBuffer<std::byte> host;
    std::shared_ptr<std::byte> device;
  };

  bool is_due(const Array& array, std::uint32_t role) const;
  double transfer(std::uint32_t role);

  Gpu* gpu_ = nullptr;
  std::vector<Array> arrays_;
  bool first_chunk_ = true;
  std::uint8_t integer_poison_ = 0x5A;
};

}  // namespace assay::host
