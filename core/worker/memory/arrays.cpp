#include "worker/memory/arrays.hpp"

#include "worker/memory/reading.hpp"
#include "worker/profilers.hpp"

#include <assay/failure.hpp>

namespace assay::host {
namespace {

void check_description(const std::string& name, const assay_array& array) {
  if (element_name(array.element).empty() || array.role < ASSAY_INPUT ||
      array.role > ASSAY_IN_OUT || array.rank > ASSAY_MAX_RANK)
    throw Error("array '", name, "' has an unknown element type, role or rank");
  if ((array.flags & (ASSAY_VARIABLE_LENGTH | ASSAY_MAY_GROW)) == 0) return;
  const bool may_grow = (array.flags & ASSAY_MAY_GROW) != 0;
  if (array.rank > 0 && (array.role == ASSAY_OUTPUT || (array.role == ASSAY_IN_OUT && !may_grow)))
    return;
  throw Error("array '", name, "' cannot ", may_grow ? "grow" : "vary in length",
              ": that is for an output with at least one side");
}

std::size_t size_in_bytes(const std::string& name, const assay_array& array) {
  std::size_t bytes = element_size(array.element);
  for (const std::int64_t side : std::span(array.shape, array.rank)) {
    if (side < 0) throw Error("array '", name, "' has a side of length ", side);
    if (__builtin_mul_overflow(bytes, side, &bytes))
      throw Skipped("array '", name, "' would not fit in memory: its size overflows 64 bits");
  }
  return bytes;
}

bool are_alike(const assay_array& one, const assay_array& other) {
  return one.element == other.element && one.role == other.role && one.flags == other.flags &&
         one.rank == other.rank && std::equal(one.shape, one.shape + one.rank, other.shape);
}

void widen(SavedArray& array) {
  const Numbers numbers(array.element, array.bytes);
  std::vector<std::byte> floats(numbers.size() * sizeof(float));
  numbers.read(0, std::span(reinterpret_cast<float*>(floats.data()), numbers.size()));
  array.element = ASSAY_FLOAT32;
  array.bytes = std::move(floats);
}

bool is_to_load(const Array& input) {
  return input.loaded != input.drawn || input.is_in_place();
}

}  // namespace

void Arrays::use(Gpu* gpu, bool is_tool) {
  gpu_ = gpu;
  is_tool_ = is_tool;
}

void Arrays::make(const std::string& name, const assay_array& description, Maker maker) {
  check_description(name, description);
  const bool in_place = description.role == ASSAY_IN_OUT;
  if (find_named(arrays_, name) != nullptr) throw Error("array '", name, "' is made twice");
  if (in_place) add(name, description, maker, ASSAY_INPUT);
  const Array& array =
      add(name, description, maker, in_place ? std::uint32_t{ASSAY_OUTPUT} : description.role);
  // The sanitizer's own check of unwritten memory says more.
  if (array.role == ASSAY_SCRATCH && !under_compute_sanitizer()) array.live.fill(poison_of(array));
  if (!array.varies()) return;
  constexpr std::uint32_t inherited = ASSAY_CHECK_ONLY | ASSAY_ON_HOST | ASSAY_ALL_CHUNKS;
  const std::uint32_t flags = ASSAY_RUN_ONLY | (description.flags & inherited);
  make(name + length_suffix, {ASSAY_UINT64, ASSAY_OUTPUT, flags, 1, {1}, nullptr}, maker);
}

Array& Arrays::add(const std::string& name, const assay_array& description, Maker maker,
                   std::uint32_t role) {
  Array array(name, maker, description, role);
  allocate(array);
  return arrays_.emplace_back(std::move(array));
}

void Arrays::allocate(Array& array) {
  const std::size_t size = size_in_bytes(array.name, array.described(array.room));
  Gpu* gpu = array.has(ASSAY_ON_HOST) ? nullptr : gpu_;
  const bool is_output = array.role == ASSAY_OUTPUT;
  const bool must_differ = gpu != nullptr || array.is_in_place() || array.is_length();
  const bool shares = !must_differ && (is_tool_ || (is_output && !array.is_timed()));
  array.own = array.live = {};
  try {
    array.live = array.is_in_place() && is_output ? find(array.name, ASSAY_INPUT).live
                                                  : Block(gpu, size, arrays_.size());
    if (array.role == ASSAY_SCRATCH) return;
    array.own = shares ? array.live : Block(nullptr, size, 0);
  } catch (const std::bad_alloc& exhausted) {
    throw Skipped("array '", array.name, "' would not fit in memory: ", exhausted.what());
  }
  if (gpu != nullptr) array.own.pin(*gpu);
}

Array& Arrays::find(std::string_view name, std::uint32_t role) {
  Array* array = find_named(arrays_, name);
  if (array == nullptr) throw Error(unknown_name("array", name, names_of(arrays_)));
  return array->is_in_place() && role != ASSAY_INPUT ? array[1] : *array;
}

Array* Arrays::find_again(const std::string& name, const assay_array& description) {
  Array* array = find_named(arrays_, name);
  if (array == nullptr || array->maker != Maker::workload || !are_alike(array->asked, description))
    return nullptr;
  array->length = array->room;
  return array;
}

std::size_t Arrays::count_made_by_workload() const {
  return std::ranges::count_if(arrays_, [](const Array& array) {
    return array.maker == Maker::workload && !array.is_length() &&
           !(array.is_in_place() && array.role == ASSAY_OUTPUT);
  });
}

assay_array Arrays::view(std::string_view name, std::uint32_t role, bool for_variant) {
  const Array& array = find(name, role);
  assay_array view = array.described(for_variant ? array.room : array.length);
  view.data = for_variant ? array.live.data() : array.own.data();
  return view;
}

void Arrays::set_length(std::string_view name, std::uint64_t length) {
  find(name, ASSAY_OUTPUT).said_length = length;
}

void Arrays::give_output(std::string_view name, void* data) {
  Array& array = find(name, ASSAY_OUTPUT);
  if (array.role != ASSAY_OUTPUT || array.varies())
    throw Error("array '", name, "' is no output of a fixed length, so it cannot be given");
  if (array.live.bytes().empty()) return;
  if (!array.set_aside) array.set_aside = array.live;
  array.live = Block(array.live.gpu(), {static_cast<std::byte*>(data), array.live.bytes().size()});
}

void Arrays::take_back() {
  for (Array& array : arrays_)
    if (array.set_aside) array.live = *std::exchange(array.set_aside, std::nullopt);
}

void Arrays::remove_variants() {
  take_back();
  std::erase_if(arrays_, [](const Array& array) { return array.maker != Maker::workload; });
}

std::vector<Array*> Arrays::due(std::uint32_t role) {
  std::vector<Array*> found;
  for (Array& array : arrays_)
    if (array.role == role && (first_chunk_ || !array.has(ASSAY_ALL_CHUNKS)))
      found.push_back(&array);
  return found;
}

void Arrays::note_inputs() {
  for (Array* input : due(ASSAY_INPUT)) {
    input->shared.reset();
    input->drawn = digest_of({input->own.data(), input->own.bytes().size()});
  }
}

Digest Arrays::digest_inputs(bool timed_only) {
  std::vector<Digest> digests;
  for (const Array* input : due(ASSAY_INPUT))
    if (input->is_timed() || !timed_only) digests.push_back(input->drawn);
  return combined(digests);
}

double Arrays::upload_inputs() {
  double total_s = 0;
  for (Array* input : due(ASSAY_INPUT)) {
    const double seconds = input->live.copy_from(input->draw());
    if (input->is_timed()) total_s += seconds;
    input->loaded = input->drawn;
  }
  return total_s;
}

void Arrays::load_inputs(bool warms) {
  std::vector<Array*> inputs = due(ASSAY_INPUT);
  std::erase_if(inputs, [](const Array* input) { return !is_to_load(*input); });
  // What run reads comes last, and so is what the caches keep.
  std::ranges::stable_sort(inputs, {}, &Array::is_timed);
  for (Array* input : inputs) {
    if (input->live.gpu() != nullptr)
      gpu_->enqueue_upload(input->draw(), input->live.data());
    else if (gpu_ != nullptr)
      stream_bytes(input->draw(), input->live.data());
    else
      input->live.copy_from(input->draw());
    input->loaded = input->drawn;
  }
  for (const Array* input : inputs)
    if (warms && input->is_timed() && input->live.gpu() != nullptr)
      gpu_->enqueue_read(input->live.bytes());
}

std::size_t Arrays::host_bytes_to_load() {
  std::size_t bytes = 0;
  for (const Array* input : due(ASSAY_INPUT))
    if (input->is_timed() && input->loaded != input->drawn && input->live.gpu() == nullptr)
      bytes += input->live.bytes().size();
  return bytes;
}

bool Arrays::restore_in_place() {
  bool any = false;
  for (const Array* input : due(ASSAY_INPUT)) {
    if (!input->is_in_place()) continue;
    input->live.copy_from(input->draw());
    any = true;
  }
  return any;
}

std::uint8_t Arrays::poison_of(const Array& array) const {
  return array.holds_floats() ? 0xFF : integer_poison_;
}

void Arrays::poison_outputs(Poisoning how) {
  take_back();
  integer_poison_ ^= 0xFF;
  std::vector<Array*> outputs = due(ASSAY_OUTPUT);
  std::ranges::stable_sort(outputs, {}, &Array::is_timed);
  for (Array* output : outputs) {
    output->said_length.reset();
    const std::uint8_t valid = integer_poison_ & (output->asked.element == ASSAY_BOOL ? 1 : 0xFF);
    if (how.in_place_too || !output->is_in_place())
      output->live.fill(how.without_nan ? valid : poison_of(*output));
  }
}

bool Arrays::holds_only_poison(const Array& output) const {
  const auto is_poison = [poison = std::byte{poison_of(output)}](std::byte value) {
    return value == poison;
  };
  return !output.used().empty() && std::ranges::all_of(output.used(), is_poison);
}

bool Arrays::outputs_are_empty() const {
  bool any = false;
  for (const Array& array : arrays_) {
    if (array.role != ASSAY_OUTPUT || array.is_length()) continue;
    if (!array.live.bytes().empty()) return false;
    any = true;
  }
  return any;
}

std::uint64_t Arrays::length_given(const Array& output) {
  const Array& cell = find(output.name + length_suffix, ASSAY_OUTPUT);
  std::uint64_t length = output.said_length.value_or(0);
  const Bytes bytes = std::as_writable_bytes(std::span(&length, 1));
  if (!output.said_length) cell.live.copy_to(bytes);
  if (length == integer_poison_ * 0x0101010101010101U) {
    throw Wrong("run did not give the length of '", output.name,
                "': call Case::set_length, or write it to Case::length");
  }
  return length;
}

bool Arrays::all_have_room() {
  constexpr std::uint64_t beyond_any_memory = std::uint64_t{1} << 48;
  bool fit = true;
  for (Array* output : due(ASSAY_OUTPUT)) {
    if (!output->varies()) continue;
    const std::uint64_t length = length_given(*output);
    if (std::cmp_greater(length, output->has(ASSAY_MAY_GROW) ? beyond_any_memory : output->room)) {
      throw Wrong("run gave ", length, " as the length of '", output->name,
                  "', which has room for ", output->room);
    }
    output->length = static_cast<std::int64_t>(length);
    fit &= output->length <= output->room;
  }
  return fit;
}

void Arrays::grow() {
  for (Array* output : due(ASSAY_OUTPUT)) {
    if (output->length <= output->room) continue;
    output->room = output->length + output->length / 8;  // Later draws may need a little more.
    allocate(*output);
  }
}

Digest Arrays::digest_outputs() {
  Reading reading;
  std::vector<Digest> digests;
  for (const Array* output : due(ASSAY_OUTPUT)) {
    reading.add(output->live);
    digests.push_back(output->length);
  }
  append(digests, reading.take());
  return combined(digests);
}

double Arrays::download_outputs() {
  double total_s = 0;
  for (const Array* output : due(ASSAY_OUTPUT)) {
    const double seconds = output->live.copy_to(output->used());
    if (output->is_timed()) total_s += seconds;
  }
  for (const Array* output : due(ASSAY_OUTPUT)) {
    if (!output->said_length) continue;
    std::memcpy(find(output->name + length_suffix, ASSAY_OUTPUT).own.data(), &output->length,
                sizeof output->length);
  }
  return total_s;
}

void Arrays::carry(std::string_view output_name, std::string_view input_name) {
  const Array& output = find(output_name, ASSAY_OUTPUT);
  const Array& input = find(input_name, ASSAY_INPUT);
  if (output.role != ASSAY_OUTPUT || input.role != ASSAY_INPUT ||
      output.asked.element != input.asked.element ||
      output.used().size() != input.own.bytes().size()) {
    throw Error("to be carried, '", output_name, "' and '", input_name,
                "' must be an output and an input of one type and size");
  }
  copy_bytes(output.used(), input.own.data());
  input.live.copy_from(input.own.bytes());
}

void Arrays::check_outputs_for_nan() {
  for (const Array* output : due(ASSAY_OUTPUT)) {
    if (output->has(ASSAY_MAY_HOLD_NAN) && output->holds_floats()) continue;
    if (const auto index = find_invalid(output->used(), output->asked.element)) {
      throw Wrong(output->name, "[", *index, "] is ",
                  output->holds_floats() ? "NaN" : "neither true nor false",
                  ": computed so, or never written");
    }
  }
}

std::vector<SavedArray> Arrays::copy_out(const Names& names) const {
  std::vector<SavedArray> saved;
  for (const Array& array : arrays_) {
    const bool is_overwritten = array.is_in_place() && array.role == ASSAY_INPUT;
    if (array.role == ASSAY_SCRATCH || is_overwritten || !contains(names, array.name)) continue;
    const assay_array description = array.described(array.length);
    saved.push_back({array.name,
                     description.element,
                     {description.shape, description.shape + description.rank},
                     {array.used().begin(), array.used().end()}});
    if (is_exotic(description.element)) widen(saved.back());
  }
  return saved;
}

}  // namespace assay::host
