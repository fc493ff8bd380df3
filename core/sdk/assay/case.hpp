// What a plugin's steps are handed: the parameters, arrays and counters of the case being run.
#pragma once

#include <assay/abi.h>
#include <assay/elements.hpp>
#include <assay/failure.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <span>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

struct CUstream_st;  // what cudaStream_t points to

namespace assay {

namespace detail {

template <class T>
assay_value value_of(const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return {ASSAY_BOOLEAN, value ? 1 : 0, 0, nullptr};
  } else if constexpr (std::is_integral_v<T>) {
    return {ASSAY_INTEGER, static_cast<std::int64_t>(value), 0, nullptr};
  } else if constexpr (std::is_floating_point_v<T>) {
    return {ASSAY_REAL, 0, value, nullptr};
  } else if constexpr (std::is_same_v<T, std::string>) {
    return {ASSAY_TEXT, 0, 0, value.c_str()};
  } else {
    return {ASSAY_TEXT, 0, 0, value};
  }
}

template <class T>
T kernel_argument(T value) {
  return value;
}
template <class T, std::size_t Size>
T* kernel_argument(std::span<T, Size> span) {
  return span.data();
}

}  // namespace detail

// One side of an array. Any integer type converts, so that a shape needs no casts.
struct Extent {
  template <std::integral T>
  Extent(T length) : length(static_cast<std::int64_t>(length)) {}
  std::int64_t length;
};

// The sides of an array: a list in braces, or any range of integers, such as Case::shape returns.
struct Shape : std::vector<Extent> {
  Shape() = default;
  Shape(std::initializer_list<Extent> sides) : std::vector<Extent>(sides) {}
  template <std::ranges::range Sides>
  Shape(const Sides& sides) : std::vector<Extent>(std::begin(sides), std::end(sides)) {}
};

// The sides of a grid or of a block, each with one to three of them.
struct Launch {
  struct Sides {
    Sides(Extent x = 1, Extent y = 1, Extent z = 1) : lengths{x.length, y.length, z.length} {}
    template <std::integral T>
    Sides(T x) : Sides(Extent(x)) {}
    std::array<std::int64_t, 3> lengths;
  };
  Sides grid;
  Sides block;
  Extent shared_bytes = 0;
};

// What one run processes; the host divides it by the median time.
struct Work {
  double items = 0;
  double bytes = 0;
  double operations = 0;
  const char* precision = nullptr;  // As in the ABI.
};

// An element passes within absolute + relative * |the right one|.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

// See assay_case for the steps in which each is known.
struct Times {
  double run_s = 0;
  double upload_s = 0;
  double download_s = 0;
};

// Spans are in device memory in a CUDA variant's steps and in host memory everywhere else.
// They stay valid until the case ends, or their array grows. Use a Case from the calling thread
// only.
class Case {
 public:
  explicit Case(assay_case* raw) : raw_(raw) {}

  // Both are those of the draw whose inputs this step can see. Draw 0 has the case's own seed.
  std::uint64_t seed() const { return raw_->seed; }
  std::uint64_t draw() const { return raw_->size > offsetof(assay_case, draw) ? raw_->draw : 0; }
  std::uint64_t sample() const { return raw_->sample; }
  CUstream_st* stream() const { return static_cast<CUstream_st*>(raw_->stream); }
  bool is_tool() const { return raw_->is_tool != 0; }
  // Lets a case tell the files that its own sweep wrote from older ones. 0 in a tool.
  std::uint64_t sweep_id() const {
    return raw_->size > offsetof(assay_case, sweep_id) ? raw_->sweep_id : 0;
  }
  // For files that no path parameter names. Both throw if something would be overwritten. Cases
  // that give the same `contents` may write one file.
  void note_input(const std::string& path) {
    if (raw_->size > offsetof(assay_case, note_input)) check(raw_->note_input(raw_, path.c_str()));
  }
  void note_output(const std::string& path, const std::string& contents = "") {
    if (raw_->size > offsetof(assay_case, note_output))
      check(raw_->note_output(raw_, path.c_str(), contents.c_str()));
  }
  Times times() const { return {raw_->run_s, raw_->upload_s, raw_->download_s}; }

  bool has(const char* name) const { return value(name).type != ASSAY_UNSET; }
  std::int64_t integer(const char* name) const { return value(name, ASSAY_INTEGER).integer; }
  double real(const char* name) const { return value(name, ASSAY_REAL).real; }
  bool boolean(const char* name) const { return value(name, ASSAY_BOOLEAN).integer != 0; }
  std::string text(const char* name) const { return value(name, ASSAY_TEXT).text; }
  // For parameters that may be unset.
  std::int64_t integer_or(const char* name, std::int64_t otherwise) const {
    return has(name) ? integer(name) : otherwise;
  }
  std::string text_or(const char* name, const std::string& otherwise) const {
    return has(name) ? text(name) : otherwise;
  }
  std::vector<std::string> list(const char* name) const {
    std::vector<std::string> items;
    std::istringstream joined(text_or(name, ""));
    for (std::string item; std::getline(joined, item, ',');) items.push_back(item);
    return items;
  }

  // Records the value in effect, where it follows from other parameters or from a file.
  template <class T>
  void set(const char* name, const T& in_effect) {
    const assay_value raw = detail::value_of(in_effect);
    check(raw_->set_parameter(raw_, name, &raw));
  }

  template <class T>
  std::span<T> make_input(const char* name, const Shape& shape, std::uint32_t flags = 0) {
    return make<T>(name, ASSAY_INPUT, shape, flags);
  }
  template <class T>
  std::span<T> make_output(const char* name, const Shape& shape, std::uint32_t flags = 0) {
    return make<T>(name, ASSAY_OUTPUT, shape, flags);
  }
  // For work in place. A variant finds the input in output(name), and leaves its answer there.
  // Verify has both: input(name) is what run was given. Returns the input, to be filled.
  template <class T>
  std::span<T> make_in_out(const char* name, const Shape& shape, std::uint32_t flags = 0) {
    return make<T>(name, ASSAY_IN_OUT, shape, flags);
  }
  template <class T>
  std::span<T> make_scratch(const char* name, const Shape& shape) {
    return make<T>(name, ASSAY_SCRATCH, shape, 0);
  }

  // For a case that this array does not describe: a variant that asks for it is skipped.
  void withhold(const char* name, const std::string& reason) {
    require(offsetof(assay_case, withhold));
    check(raw_->withhold(raw_, name, reason.c_str()));
  }

  template <class T>
  std::span<const T> input(const char* name) const {
    return find<T>(name, ASSAY_INPUT);
  }
  // In reference, this is where the right answer goes. T may then be wider than the output's type.
  template <class T>
  std::span<T> output(const char* name) const {
    return find<T>(name, ASSAY_OUTPUT);
  }
  std::vector<std::int64_t> shape(const char* name) const {
    const assay_array found = array(name, ASSAY_OUTPUT);
    return {found.shape, found.shape + found.rank};
  }

  // In reference, in place of the default.
  void set_tolerance(const char* name, Tolerance tolerance) {
    require(offsetof(assay_case, set_tolerance));
    check(raw_->set_tolerance(raw_, name, tolerance.relative, tolerance.absolute));
  }

  // Likewise, on top of that or the default, for each number of the output.
  void add_tolerance(const char* name, std::span<const double> each) {
    require(offsetof(assay_case, add_tolerance));
    check(raw_->add_tolerance(raw_, name, each.data(), each.size()));
  }

  // The host fills such an input after setup and redraw. These are for a workload that derives
  // something from it before then.
  bool is_from_file(const char* name) const { return in_file(name, 0).role != 0; }
  template <class T>
  std::span<const T> from_file(const char* name) const {
    return elements<T>(in_file(name, detail::element_of<T>()));
  }

  // Run says in one of two ways how much it has used of an output of variable length: with this,
  void set_length(const char* name, std::size_t length) {
    require(offsetof(assay_case, set_length));
    check(raw_->set_length(raw_, name, length));
  }
  // or by writing here, as a kernel can. It is poisoned like any output.
  unsigned long long* length(const std::string& name) const {
    return output<unsigned long long>((name + ".length").c_str()).data();
  }

  // An extern "C" function of the source that a CPU variant names with Variant::kernel.
  template <class Function>
  Function* function(const char* name) const {
    require(offsetof(assay_case, get_function));
    void* found = nullptr;
    check(raw_->get_function(raw_, name, &found));
    return reinterpret_cast<Function*>(found);
  }
  // Enqueues such a function of a CUDA variant on stream(). A span is passed as its pointer.
  template <class... Arguments>
  void launch(const char* name, const Launch& shape, const Arguments&... arguments) const {
    launch_values(name, shape, detail::kernel_argument(arguments)...);
  }

  void report(const char* metric, double value) { check(raw_->report_metric(raw_, metric, value)); }
  // For whoever reads the result, such as that a slower kernel had to be used.
  void remark(const std::string& text) const {
    if (raw_->size > offsetof(assay_case, add_remark)) check(raw_->add_remark(raw_, text.c_str()));
  }
  void declare(Work work) {
    check(raw_->declare_work(raw_, work.items, work.bytes, work.operations));
    if (work.precision == nullptr) return;
    require(offsetof(assay_case, declare_precision));
    check(raw_->declare_precision(raw_, work.precision));
  }
  void phase(const char* name) { check(raw_->begin_phase(raw_, name)); }
  void report_phase(const char* name, double seconds) {
    check(raw_->report_phase(raw_, name, seconds));
  }

 private:
  void check(assay_status status) const {
    if (status != ASSAY_OK) throw Failure(status, raw_->get_message(raw_));
  }

  void require(std::size_t offset) const {
    if (raw_->size <= offset) throw Error("this runner is too old");
  }

  template <class... Values>
  void launch_values(const char* name, const Launch& shape, Values... values) const {
    static_assert((std::is_trivially_copyable_v<Values> && ...),
                  "a kernel takes numbers, pointers, spans and plain structs");
    require(offsetof(assay_case, launch));
    std::array<void*, sizeof...(Values)> addresses{static_cast<void*>(&values)...};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a pointer is passed as such.
    const std::array<std::uint32_t, sizeof...(Values)> sizes{sizeof(Values)...};
    const auto narrow = [](std::int64_t length) {
      return static_cast<std::uint32_t>(std::clamp<std::int64_t>(length, 0, UINT32_MAX));
    };
    assay_launch launch{
        {},          {}, narrow(shape.shared_bytes.length), sizeof...(Values), addresses.data(),
        sizes.data()};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      launch.grid[axis] = narrow(shape.grid.lengths[axis]);
      launch.block[axis] = narrow(shape.block.lengths[axis]);
    }
    check(raw_->launch(raw_, name, &launch));
  }

  assay_array in_file(const char* name, std::uint32_t element) const {
    assay_array found{element, 0, 0, 1, {}, nullptr};
    if (raw_->size > offsetof(assay_case, get_file_input))
      check(raw_->get_file_input(raw_, name, &found));
    return found;
  }

  assay_value value(const char* name) const {
    assay_value found{};
    check(raw_->get_parameter(raw_, name, &found));
    return found;
  }

  assay_value value(const char* name, std::uint32_t type) const {
    const assay_value found = value(name);
    if (found.type == ASSAY_UNSET) throw Error("parameter '", name, "' needs a value");
    if (found.type != type) throw Error("parameter '", name, "' is read as the wrong type");
    return found;
  }

  assay_array array(const char* name, std::uint32_t role, std::uint32_t element = 0) const {
    assay_array found{};
    found.element = element;
    found.role = role;
    check(raw_->get_array(raw_, name, &found));
    return found;
  }

  template <class T>
  static std::span<T> elements(const assay_array& array) {
    std::size_t count = 1;
    for (std::uint32_t axis = 0; axis < array.rank; ++axis) count *= array.shape[axis];
    return {static_cast<T*>(array.data), count};
  }

  template <class T>
  std::span<T> make(const char* name, std::uint32_t role, const Shape& shape, std::uint32_t flags) {
    if (shape.size() > ASSAY_MAX_RANK) throw Error("array '", name, "' has too many dimensions");
    assay_array made{detail::element_of<T>(), role, flags, 0, {}, nullptr};
    for (const Extent side : shape) made.shape[made.rank++] = side.length;
    check(raw_->make_array(raw_, name, &made));
    return elements<T>(made);
  }

  template <class T>
  std::span<T> find(const char* name, std::uint32_t role) const {
    const assay_array found = array(name, role, detail::element_of<T>());
    if (found.role != role) {
      throw Error("array '", name, "' is not an ", role == ASSAY_INPUT ? "input" : "output");
    }
    if (found.element != detail::element_of<T>()) {
      throw Error("array '", name, "' was made with another element type");
    }
    return elements<T>(found);
  }

  assay_case* raw_;
};

}  // namespace assay
