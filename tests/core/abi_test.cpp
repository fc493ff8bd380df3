// Compiled plugins depend on every number here. Lines may be added; none may change.
#include "support/catch.hpp"

#include <assay/abi.h>

#include <cstddef>
#include <type_traits>
#include <vector>

#define MEMBER(structure, member, offset, ...)             \
  STATIC_REQUIRE(offsetof(structure, member) == (offset)); \
  STATIC_REQUIRE(std::is_same_v<decltype(structure::member), __VA_ARGS__>)

TEST_CASE("the ABI's plain structs keep their layout", "[core]") {
  MEMBER(assay_value, type, 0, uint32_t);
  MEMBER(assay_value, integer, 8, int64_t);
  MEMBER(assay_value, real, 16, double);
  MEMBER(assay_value, text, 24, const char*);
  STATIC_REQUIRE(sizeof(assay_value) == 32);

  MEMBER(assay_array, element, 0, uint32_t);
  MEMBER(assay_array, role, 4, uint32_t);
  MEMBER(assay_array, flags, 8, uint32_t);
  MEMBER(assay_array, rank, 12, uint32_t);
  MEMBER(assay_array, shape, 16, int64_t[8]);
  MEMBER(assay_array, data, 80, void*);
  STATIC_REQUIRE(sizeof(assay_array) == 88);
}

TEST_CASE("the host's table grows only at its end", "[core]") {
  MEMBER(assay_case, size, 0, uint32_t);
  MEMBER(assay_case, gpu, 4, int32_t);
  MEMBER(assay_case, stream, 8, void*);
  MEMBER(assay_case, seed, 16, uint64_t);
  MEMBER(assay_case, sample, 24, uint64_t);
  MEMBER(assay_case, host, 32, void*);
  MEMBER(assay_case, get_parameter, 40, int32_t(*)(assay_case*, const char*, assay_value*));
  MEMBER(assay_case, set_parameter, 48, int32_t(*)(assay_case*, const char*, const assay_value*));
  MEMBER(assay_case, make_array, 56, int32_t(*)(assay_case*, const char*, assay_array*));
  MEMBER(assay_case, get_array, 64, int32_t(*)(assay_case*, const char*, assay_array*));
  MEMBER(assay_case, report_metric, 72, int32_t(*)(assay_case*, const char*, double));
  MEMBER(assay_case, declare_work, 80, int32_t(*)(assay_case*, double, double, double));
  MEMBER(assay_case, begin_phase, 88, int32_t(*)(assay_case*, const char*));
  MEMBER(assay_case, set_message, 96, void (*)(assay_case*, const char*));
  MEMBER(assay_case, get_message, 104, const char* (*)(assay_case*));
  MEMBER(assay_case, report_phase, 112, int32_t(*)(assay_case*, const char*, double));
  MEMBER(assay_case, run_s, 120, double);
  MEMBER(assay_case, upload_s, 128, double);
  MEMBER(assay_case, download_s, 136, double);
  MEMBER(assay_case, is_tool, 144, int32_t);
  MEMBER(assay_case, sweep_id, 152, uint64_t);
  MEMBER(assay_case, note_input, 160, int32_t(*)(assay_case*, const char*));
  MEMBER(assay_case, draw, 168, uint64_t);
  MEMBER(assay_case, set_length, 176, int32_t(*)(assay_case*, const char*, uint64_t));
}

TEST_CASE("a plugin's tables grow only at their ends", "[core]") {
  using Setup = int32_t (*)(assay_case*, void**);
  using Step = int32_t (*)(assay_case*, void*);
  using Destroy = void (*)(void*);

  MEMBER(assay_parameter, size, 0, uint32_t);
  MEMBER(assay_parameter, type, 4, uint32_t);
  MEMBER(assay_parameter, flags, 8, uint32_t);
  MEMBER(assay_parameter, name, 16, const char*);
  MEMBER(assay_parameter, help, 24, const char*);
  MEMBER(assay_parameter, default_value, 32, assay_value);
  MEMBER(assay_parameter, minimum, 64, assay_value);
  MEMBER(assay_parameter, maximum, 96, assay_value);
  MEMBER(assay_parameter, choices, 128, const char* const*);
  MEMBER(assay_parameter, alternative, 136, const char*);

  MEMBER(assay_metric, size, 0, uint32_t);
  MEMBER(assay_metric, combine, 4, uint32_t);
  MEMBER(assay_metric, name, 8, const char*);
  MEMBER(assay_metric, help, 16, const char*);
  MEMBER(assay_metric, units, 24, const char*);

  MEMBER(assay_output, size, 0, uint32_t);
  MEMBER(assay_output, name, 8, const char*);
  MEMBER(assay_output, help, 16, const char*);

  MEMBER(assay_variant, size, 0, uint32_t);
  MEMBER(assay_variant, flags, 4, uint32_t);
  MEMBER(assay_variant, name, 8, const char*);
  MEMBER(assay_variant, help, 16, const char*);
  MEMBER(assay_variant, ignored, 24, const char* const*);
  MEMBER(assay_variant, setup, 32, Setup);
  MEMBER(assay_variant, reset, 40, Step);
  MEMBER(assay_variant, run, 48, Step);
  MEMBER(assay_variant, collect, 56, Step);
  MEMBER(assay_variant, destroy, 64, Destroy);
  MEMBER(assay_variant, after_run, 72, Step);

  MEMBER(assay_plugin, abi_version, 0, uint32_t);
  MEMBER(assay_plugin, size, 4, uint32_t);
  MEMBER(assay_plugin, name, 8, const char*);
  MEMBER(assay_plugin, help, 16, const char*);
  MEMBER(assay_plugin, compiler, 24, const char*);
  MEMBER(assay_plugin, compiler_flags, 32, const char*);
  MEMBER(assay_plugin, parameters, 40, const assay_parameter* const*);
  MEMBER(assay_plugin, metrics, 48, const assay_metric* const*);
  MEMBER(assay_plugin, outputs, 56, const assay_output* const*);
  MEMBER(assay_plugin, variants, 64, const assay_variant* const*);
  MEMBER(assay_plugin, resolve, 72, int32_t(*)(assay_case*));
  MEMBER(assay_plugin, setup, 80, Setup);
  MEMBER(assay_plugin, verify, 88, Step);
  MEMBER(assay_plugin, write_files, 96, Step);
  MEMBER(assay_plugin, destroy, 104, Destroy);
  MEMBER(assay_plugin, next_chunk, 112, int32_t(*)(assay_case*, void*, int32_t*));
  MEMBER(assay_plugin, checks, 120, const char* const*);
  MEMBER(assay_plugin, extends, 128, const char*);
  MEMBER(assay_plugin, redraw, 136, Step);

  MEMBER(assay_plugin, show, 160, Step);
  MEMBER(assay_plugin, showcase, 176, const char*);
  MEMBER(assay_layer, values, 16, assay_array);
  MEMBER(assay_layer, file_settings, 248, const char*);

  MEMBER(assay_variant, kernel, 88, const char*);
  MEMBER(assay_variant, constants, 104, const char* const*);
  MEMBER(assay_launch, shared_bytes, 24, uint32_t);
  MEMBER(assay_launch, sizes, 40, const uint32_t*);
}

TEST_CASE("the ABI's constants keep their values", "[core]") {
  using Ints = std::vector<int>;
  CHECK(ASSAY_ABI_VERSION == 1);
  CHECK(Ints{ASSAY_OK, ASSAY_WRONG, ASSAY_INFEASIBLE, ASSAY_SKIPPED, ASSAY_ERROR} ==
        Ints{0, 1, 2, 3, 4});
  CHECK(Ints{ASSAY_UNSET, ASSAY_INTEGER, ASSAY_REAL, ASSAY_BOOLEAN, ASSAY_TEXT, ASSAY_LIST} ==
        Ints{0, 1, 2, 3, 4, 5});
  CHECK(Ints{ASSAY_INT8, ASSAY_INT16, ASSAY_INT32, ASSAY_INT64} ==
        Ints{0x101, 0x102, 0x104, 0x108});
  CHECK(Ints{ASSAY_UINT8, ASSAY_UINT16, ASSAY_UINT32, ASSAY_UINT64} ==
        Ints{0x201, 0x202, 0x204, 0x208});
  CHECK(Ints{ASSAY_FLOAT32, ASSAY_FLOAT64} == Ints{0x304, 0x308});
  CHECK(Ints{ASSAY_INPUT, ASSAY_OUTPUT, ASSAY_SCRATCH} == Ints{1, 2, 3});
  CHECK(Ints{ASSAY_MAY_HOLD_NAN, ASSAY_CHECK_ONLY, ASSAY_ON_HOST, ASSAY_ALL_CHUNKS} ==
        Ints{1, 2, 4, 8});
  CHECK(Ints{ASSAY_IN_OUT, ASSAY_RUN_ONLY, ASSAY_VARIABLE_LENGTH, ASSAY_MAY_GROW} ==
        Ints{4, 16, 32, 64});
  CHECK(Ints{ASSAY_INPUT_PATH, ASSAY_OUTPUT_PATH, ASSAY_POSITIONAL, ASSAY_FOLDER, ASSAY_OUTPUT_NAME,
             ASSAY_THREADS} == Ints{1, 2, 4, 8, 16, 32});
  CHECK(Ints{ASSAY_MEAN, ASSAY_LARGEST} == Ints{0, 1});
  CHECK(Ints{ASSAY_PREFERRED, ASSAY_GATED} == Ints{1, 2});
}
