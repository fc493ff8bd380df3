// Turns the members of an author's class into the C functions of the ABI.
#pragma once

#include <assay/case.hpp>
#include <assay/drawing.hpp>

#include <exception>
#include <new>

#if defined(__CUDACC__) || defined(ASSAY_WITH_CUDA)
#include <assay/support/architecture.hpp>
#endif

namespace assay::detail {

// A plugin links its own CUDA runtime, whose launch errors the host's copy cannot see.
#if defined(__CUDACC__) || defined(ASSAY_WITH_CUDA)
inline void select_gpu(const assay_case& raw) {
  if (raw.gpu < 0) return;
  check_cuda(cudaSetDevice(raw.gpu), "selecting the GPU");
  cudaGetLastError();  // An earlier case has already answered for what it left here.
}
// Such code runs, but without the instructions that the card has gained since.
inline void remark_on_old_code(const Case& current, const assay_case& raw) {
  if (raw.gpu < 0) return;
  const int code = code_architecture();
  const int card = card_architecture();
  if (code == 0 || code / 10 >= card / 10) return;
  const auto dotted = [](int both) {
    return std::to_string(both / 10) + '.' + std::to_string(both % 10);
  };
  current.remark("this is code for compute capability " + dotted(code) + " on a GPU of " +
                 dotted(card) + ", which may be slower: build it on this machine, or with " +
                 "-DCMAKE_CUDA_ARCHITECTURES=" + std::to_string(card));
}
inline void check_launches(const assay_case& raw) {
  if (raw.gpu >= 0) check_cuda(cudaGetLastError(), "a kernel launch or an unchecked CUDA call");
}
#else
inline void select_gpu(const assay_case&) {}
inline void remark_on_old_code(const Case&, const assay_case&) {}
inline void check_launches(const assay_case&) {}
#endif

template <class Body>
assay_status guarded(assay_case* raw, Body body) noexcept {
  try {
    Case current(raw);
    body(current);
    check_launches(*raw);
    return ASSAY_OK;
  } catch (const Failure& failure) {
    raw->set_message(raw, failure.what());
    return failure.status();
  } catch (const std::bad_alloc& exhausted) {
    raw->set_message(raw, ("would not fit in memory: " + std::string(exhausted.what())).c_str());
    return ASSAY_SKIPPED;
  } catch (const std::exception& error) {
    raw->set_message(raw, error.what());
  } catch (...) {
    raw->set_message(raw, "threw something that is not a std::exception");
  }
  return ASSAY_ERROR;
}

// For each step, a type that calls the member of that name, if T has one that takes a Case&.
#define ASSAY_STEP(Tag, member)                                                         \
  struct Tag {                                                                          \
    template <class T>                                                                  \
    static constexpr bool in() {                                                        \
      constexpr bool callable = requires(T & object, Case & c) {                        \
        object.member(c);                                                               \
      };                                                                                \
      static_assert(                                                                    \
          callable || !requires { &T::member; }, #member " must take an assay::Case&"); \
      return callable;                                                                  \
    }                                                                                   \
    template <class T>                                                                  \
    static void call(T& object, Case& c) {                                              \
      object.member(c);                                                                 \
    }                                                                                   \
  }
ASSAY_STEP(Resolve, resolve);
ASSAY_STEP(Setup, setup);
ASSAY_STEP(Redraw, redraw);
ASSAY_STEP(Reset, reset);
ASSAY_STEP(Run, run);
ASSAY_STEP(AfterRun, after_run);
ASSAY_STEP(Collect, collect);
ASSAY_STEP(Reference, reference);
ASSAY_STEP(Verify, verify);
ASSAY_STEP(NextChunk, next_chunk);
ASSAY_STEP(WriteFiles, write_files);
#undef ASSAY_STEP

template <class T>
assay_status setup(assay_case* raw, void** state) {
  return guarded(raw, [&](Case& current) {
    select_gpu(*raw);
    remark_on_old_code(current, *raw);
    T* object = new T();
    *state = object;
    if constexpr (Setup::in<T>()) Setup::call(*object, current);
  });
}

template <class Step, class T>
assay_status step(assay_case* raw, void* state) {
  return guarded(raw, [&](Case& current) { Step::call(*static_cast<T*>(state), current); });
}

template <class Step, class T>
constexpr assay_step optional_step() {
  if constexpr (Step::template in<T>()) return step<Step, T>;
  return nullptr;
}

template <class T>
assay_status resolve(assay_case* raw) {
  return guarded(raw, [](Case& current) { T::resolve(current); });
}

template <class T>
assay_status next_chunk(assay_case* raw, void* state, std::int32_t* more) {
  return guarded(
      raw, [&](Case& current) { *more = static_cast<T*>(state)->next_chunk(current) ? 1 : 0; });
}

// A member of this name with other arguments is the author's own business.
template <class T>
concept Shows = requires(T& object, Case& c, Drawing& drawing) {
  object.show(c, drawing);
};

template <class T>
assay_status show(assay_case* raw, void* state) {
  Drawing drawing(raw);
  return guarded(raw, [&](Case& current) { static_cast<T*>(state)->show(current, drawing); });
}

template <class T>
void destroy(void* state) {
  delete static_cast<T*>(state);
}

}  // namespace assay::detail
