#include "support/kernels.hpp"
#include "support/catch.hpp"

using namespace assay::host;

namespace {

constexpr const char* scale_on_cpu = R"(// assay: -I parts -DOFFSET=0
#include <part.h>
#if MODE == 1
#error not this one
#endif
extern "C" void scale(const int* x, int* y) {
  for (TYPE i = 0; i < N; ++i) y[i] = x[i] * FACTOR + OFFSET + PART + (MODE == 2);
})";

struct CpuKernels : Kernels {
  CpuKernels() {
    write("scale.cpp", scale_on_cpu);
    fs::create_directory(path("parts"));
    write("parts/part.h", "#include \"inner.h\"\r\n");
    write("parts/inner.h", "#define PART 0\n");
    // It notes each call, and hangs for mode 3.
    write_script("cxx",
                 "[ -f \"$1\" ] || exec c++ \"$@\"\necho begins >>log\n! grep -q 'MODE 3' "
                 "\"$1\" || sleep 600\n"
                 "c++ \"$@\"; status=$?\necho ends >>log\nexit $status");
  }
  auto compilations() const { return std::ranges::count(split(read("log"), '\n'), "begins"); }
};

}  // namespace

TEST_CASE("a kernel is compiled for each case, and again only if a file changes", "[tuning]") {
  CpuKernels box;
  const std::string keys =
      "variants: cpu\nsweep: {factor: [3, 2.5], type: [int, long], seed: [1, 2]}";
  box.run(keys);
  CHECK(box.column("status") == Texts{"ok", "ok", "ok", "ok", "wrong", "wrong", "wrong", "wrong"});
  CHECK(box.compilations() == 4);
  CHECK(box.run("variants: cpu").status == 0);
  CHECK(box.compilations() == 4);

  box.write("parts/inner.h", "#define PART 1\n");
  CHECK_THAT(box.run("variants: cpu", "--resume").err, Says("cannot resume"));
  box.run("variants: cpu");
  CHECK(box.column("status") == Texts{"wrong"});
  CHECK_THAT(box.run("variants: cpu\ntune: {over: {mode: [0]}, write: parts/part.h}").err,
             Says("the winners' file would replace a kernel's source"));
}

TEST_CASE("a header is watched, however its folder is named", "[tuning]") {
  const auto [flag, variable] =
      GENERATE(table<std::string, std::string>({{"-isystem parts", ""},
                                                {"-iquoteparts", ""},
                                                {"-O1", "CXXFLAGS=-Iparts"},
                                                {"-O1", "CPATH=$PWD/parts"}}));
  CpuKernels box;
  box.write("scale.cpp", "// assay: " + flag + R"(
#include "inner.h"
extern "C" void scale(const int* x, int* y) { for (int i = 0; i < N; ++i) y[i] = 3 * x[i] + PART; })");
  const std::string command =
      variable +
      " XDG_CACHE_HOME=$PWD/cache runner compiled.so --variant cpu --set measure.max_samples=1";
  CHECK(box.shell(command).status == 0);
  box.write("parts/inner.h", "#define PART 1\n");
  CHECK_THAT(box.shell(command).out, Says("1 wrong"));
}

TEST_CASE("each candidate has its own static data", "[tuning]") {
  CpuKernels box;
  box.write("scale.cpp", R"(inline volatile int mode = MODE;
template <class T> struct Kept { static inline volatile T mode = MODE; };
extern "C" void scale(const int* x, int* y) {
  for (int i = 0; i < N; ++i) y[i] = 3 * x[i] + mode + Kept<int>::mode - 2 * MODE;
})");
  box.run("variants: cpu\nsweep: {mode: [4, 5]}");
  CHECK(box.column("status") == Texts{"ok", "ok"});
}

TEST_CASE("a kernel that does not compile, or not in time, costs one evaluation", "[tuning]") {
  CpuKernels box;
  const Exit exit =
      box.run("variants: cpu\ntune: {over: {mode: [1, 3, 2, 0]}, strategy: exhaustive}",
              "--set measure.compile_timeout=4s");
  CHECK(exit.status == 0);
  CHECK(box.column("status") == Texts{"error", "error", "wrong", "ok"});
  CHECK_THAT(box.column("message").at(0),
             Says("did not compile: scale.cpp:4:2: error: #error not this one"));
  CHECK_THAT(box.column("message").at(1),
             Says("over the compile_timeout of 4.00 s (during compilation)"));
  CHECK(box.compilations() == 4);
}

TEST_CASE("nothing is compiled beside a case on the CPU", "[tuning]") {
  CpuKernels box;
  box.write("scale.cpp", R"(#include <stdio.h>
#include <unistd.h>
extern "C" void scale(const int* x, int* y) {
  FILE* log = fopen("log", "a");
  fputs("runs\n", log);
  fclose(log);
  usleep(2000);
#pragma omp parallel for
  for (int i = 0; i < N; ++i) y[i] = 3 * x[i];
})");
  CHECK(box.run("variants: cpu\ntune: {over: {mode: [4, 5, 6, 7, 8, 9]}}").status == 0);
  int compilers = 0;
  for (const std::string& line : split(box.read("log"), '\n')) {
    compilers += line == "begins" ? 1 : line == "ends" ? -1 : 0;
    REQUIRE((line != "runs" || compilers == 0));
  }
  CHECK(box.compilations() == 6);
  CHECK(box.column("status") == Texts(6, "ok"));
}

TEST_CASE("a kernel's text stays text, and its mistakes are named", "[tuning]") {
  CpuKernels box;
  box.write("scale.cpp", std::string(scale_on_cpu) + "\nstatic_assert(sizeof NOTE == 11);");
  CHECK(box.run("variants: cpu\nparams: {note: \"\\\"\\n#error\\\\ \"}").status == 0);
  box.write("scale.cpp", "void scale(const int*, int*) {}");
  CHECK_THAT(box.run("variants: cpu").out, Says("no function 'scale' that is declared extern"));
  box.write("scale.cpp", "int a = nothing;\nint b = nor_this;");
  CHECK_THAT(box.run("variants: cpu", "--force --in-process").err, Says("nor_this"));
  box.write("scale.cpp", "#include NOTE");
  CHECK_THAT(box.run("variants: cpu").err, Says("includes a macro"));
  fs::remove(box.path("scale.cpp"));
  CHECK_THAT(box.run("variants: cpu").err,
             Says("the kernel of cpu.compiled, scale.cpp, is neither"));
}

TEST_CASE("the tutorial's example is tuned as its page shows", "[tuning]") {
  const fs::path example = bin_folder() / "../share/assay/examples/gemm";
  Sandbox box;
  const Exit exit =
      box.runner(shell_quoted(example / "cpu.yaml") +
                 " -o out.h5 --set n=67 --set tune.evaluations=3 --set measure.max_samples=2");
  CHECK(exit.status == 0);
  CHECK(box.results().cases.get<Texts>("status") == Texts(4, "ok"));

  std::string sources;
  for (const fs::path& file : fs::directory_iterator(example))
    if (fs::is_regular_file(file)) sources += assay::read_bytes(file);
  fs::path page = bin_folder() / "../docs/tutorial-tuning.md";  // In a bundle.
  if (!fs::exists(page)) page = fs::canonical(example) / "../../../docs/tutorial-tuning.md";
  int lines = 0;
  bool is_code = false;
  for (const std::string& line : split(assay::read_bytes(page), '\n')) {
    if (line.starts_with("```")) {
      is_code = contains(Names{"```cpp", "```cuda", "```yaml"}, line);
    } else if (is_code) {
      CHECK_THAT(sources, Says(line));
      ++lines;
    }
  }
  CHECK(lines > 10);
}
