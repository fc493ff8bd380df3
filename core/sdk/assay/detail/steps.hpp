// Turns the members of an author's class into the C functions of the ABI.
#pragma once

#include <assay/case.hpp>

#include <exception>
#include <new>

#if defined(__CUDACC__) || defined(ASSAY_WITH_CUDA)
#include <assay/support/cuda.hpp>
#endif

namespace assay::detail {

// A plugin links its own CUDA runtime, whose launch errors the host's copy cannot see.
#if defined(__CUDACC__) || defined(ASSAY_WITH_CUDA)
inline void select_gpu(const assay_case& raw) {
  if (raw.gpu < 0) return;
  check_cuda(cudaSetDevice(raw.gpu), "selecting the GPU");
  cudaGetLastError();  // An earlier case has already answered for what it left here.
}
inline void check_launches(const assay_case& raw) {
  if (raw.gpu >= 0) check_cuda(cudaGetLastError(), "a kernel launch or an unchecked CUDA call");
}
#else
inline void select_gpu(const assay_case&) {}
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

template <class T>
assay_status setup(assay_case* raw, void** state) {
  return guarded(raw, [&](Case& current) {
    select_gpu(*raw);
    T* object = new T();
    *state = object;
    if constexpr (requires { &T::setup; }) object->setup(current);
  });
}

// Takes static members too, so that a class without state can have them.
template <class T, auto Member>
assay_status step(assay_case* raw, void* state) {
  return guarded(raw, [&](Case& current) {
    if constexpr (std::is_member_function_pointer_v<decltype(Member)>) {
      (static_cast<T*>(state)->*Member)(current);
    } else {
      Member(current);
    }
  });
}

template <class T>
assay_status resolve(assay_case* raw) {
  return step<T, &T::resolve>(raw, nullptr);
}

template <class T>
void destroy(void* state) {
  delete static_cast<T*>(state);
}

}  // namespace assay::detail
