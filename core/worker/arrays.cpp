#include "worker/arrays.hpp"

#include <assay/failure.hpp>

#include <array>
#include <cmath>

namespace assay::host {
namespace {

std::size_t size_in_bytes(const std::string& name, const assay_array& array) {
  constexpr auto elements = std::to_array<std::uint32_t>(
      {ASSAY_INT8, ASSAY_INT16, ASSAY_INT32, ASSAY_INT64, ASSAY_UINT8, ASSAY_UINT16, ASSAY_UINT32,
       ASSAY_UINT64, ASSAY_FLOAT32, ASSAY_FLOAT64});
  if (!contains(elements, array.element) || array.role < ASSAY_INPUT ||
      array.role > ASSAY_SCRATCH || array.rank > ASSAY_MAX_RANK) {
    throw Error("array '", name, "' has an unknown element type, role or rank");
  }
  std::size_t bytes = array.element & 0xFF;
  for (const std::int64_t side : std::span(array.shape, array.rank)) {
    if (side < 0) throw Error("array '", name, "' has a side of length ", side);
    if (__builtin_mul_overflow(bytes, side, &bytes)) {
      throw Skipped("array '", name, "' would not fit in memory: its size overflows 64 bits");
    }
  }
  return bytes;
}

template <class Real>
void check_for_nan(const std::string& name, std::span<const std::byte> bytes) {
  const std::span values(reinterpret_cast<const Real*>(bytes.data()), bytes.size() / sizeof(Real));
  const auto found =
      std::find_if(values.begin(), values.end(), [](Real x) { return std::isnan(x); });
  if (found == values.end()) return;
  throw Wrong(name, "[", found - values.begin(), "] is NaN: computed so, or never written");
}

}  // namespace

void Arrays::make(const std::string& name, const assay_array& description) {
  if (find_named(arrays_, name) != nullptr) throw Error("array '", name, "' is made twice");
  Array array{name, description, size_in_bytes(name, description), {}, {}};
  const bool on_device = gpu_ != nullptr && (description.flags & ASSAY_ON_HOST) == 0;
  try {
    if (on_device) array.device = gpu_->allocate(array.bytes);
    if (!on_device || description.role != ASSAY_SCRATCH) {
      array.host = HostBuffer<std::byte>(array.bytes);
    }
  } catch (const std::bad_alloc& exhausted) {
    throw Skipped("array '", name, "' would not fit in memory: ", exhausted.what());
  }
  arrays_.push_back(std::move(array));
}

assay_array Arrays::view(std::string_view name, bool on_gpu) const {
  const Array* array = find_named(arrays_, name);
  if (array == nullptr) throw Error(unknown_name("array", name, names_of(arrays_)));
  assay_array view = array->description;
  view.data = on_gpu && array->device ? array->device.get() : array->host.data();
  return view;
}

bool Arrays::is_due(const Array& array, std::uint32_t role) const {
  const assay_array& description = array.description;
  return description.role == role && (first_chunk_ || (description.flags & ASSAY_ALL_CHUNKS) == 0);
}

double Arrays::transfer(std::uint32_t role) {
  double total = 0;
  for (Array& array : arrays_) {
    if (!array.device || !is_due(array, role)) continue;
    const double seconds = role == ASSAY_INPUT
                               ? gpu_->upload(array.host.span(), array.device.get())
                               : gpu_->download(array.host.span(), array.device.get());
    if ((array.description.flags & ASSAY_CHECK_ONLY) == 0) total += seconds;
  }
  return total;
}

void Arrays::poison_outputs(bool without_nan) {
  integer_poison_ ^= 0xFF;
  for (Array& array : arrays_) {
    if (!is_due(array, ASSAY_OUTPUT)) continue;
    const bool with_nan = array.description.element >= ASSAY_FLOAT32 && !without_nan;
    const std::uint8_t poison = with_nan ? 0xFF : integer_poison_;
    if (array.device) {
      gpu_->fill({array.device.get(), array.bytes}, poison);
    } else {
      std::fill_n(array.host.data(), array.bytes, std::byte{poison});
    }
  }
}

bool Arrays::outputs_are_empty() const {
  bool any = false;
  for (const Array& array : arrays_) {
    if (array.description.role != ASSAY_OUTPUT) continue;
    if (array.bytes > 0) return false;
    any = true;
  }
  return any;
}

void Arrays::check_outputs_for_nan() const {
  for (const Array& array : arrays_) {
    const assay_array& description = array.description;
    if (!is_due(array, ASSAY_OUTPUT) || (description.flags & ASSAY_MAY_HOLD_NAN) != 0) continue;
    if (description.element == ASSAY_FLOAT32) check_for_nan<float>(array.name, array.host.span());
    if (description.element == ASSAY_FLOAT64) check_for_nan<double>(array.name, array.host.span());
  }
}

std::vector<SavedArray> Arrays::copy_out(const Names& names) const {
  std::vector<SavedArray> saved;
  for (const Array& array : arrays_) {
    const assay_array& description = array.description;
    if (description.role == ASSAY_SCRATCH || !contains(names, array.name)) continue;
    saved.push_back({array.name,
                     description.element,
                     {description.shape, description.shape + description.rank},
                     {array.host.data(), array.host.data() + array.bytes}});
  }
  return saved;
}

}  // namespace assay::host
