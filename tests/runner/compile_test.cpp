#include "common/system.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace {

// On the C interface, so that it compiles in a moment.
constexpr const char* source_text = R"(// assay: -DGREETING='"hello there"'
#include <assay/abi.h>
#include "a #part.h"
static assay_status set_up(assay_case*, void**) { return ASSAY_OK; }
static assay_status run(assay_case*, void*) { return ASSAY_OK; }
static assay_status verify(assay_case*, void*) { return VERDICT; }
extern "C" const assay_plugin* assay_plugin_entry() {
  static assay_variant variant{.size = sizeof variant, .name = "cpu.idle", .run = run};
  static const assay_variant* variants[] = {&variant, nullptr};
  static assay_plugin plugin{.abi_version = 1, .size = sizeof plugin, .name = "mine",
      .help = GREETING, .variants = variants, .setup = set_up, .verify = verify};
  return &plugin;
}
)";

class Project : public Sandbox {
 public:
  Project() {
    fs::create_directory(path("it's"));
    write("it's/mine.cpp", source_text);
    write("it's/a #part.h", "#define VERDICT ASSAY_OK\n");
  }
  Exit run(const std::string& arguments) {
    return shell("export XDG_CACHE_HOME=\"$PWD/cache\"; runner " + arguments);
  }
  Exit run_file(const std::string& flags = "") {
    return run("\"it's/mine.cpp\" --set measure.max_samples=2 " + flags);
  }

  // wrappers/c++ stands for a compiler in compiler/, whose part.h and libpart.a have part().
  void install_compiler() {
    fs::create_directories(path("compiler/include"));
    write("compiler/include/part.h", "int part();\n");
    write("compiler/part.cpp", "int part() { return 0; }\n");
    REQUIRE(shell("cd compiler && c++ -c -fPIC part.cpp && ar rcs libpart.a part.o").status == 0);
    write_script("wrappers/c++", fmt::format("exec c++ -isystem {0}/include -L{0} \"$@\"\n",
                                             assay::host::shell_quoted(path("compiler"))));
  }

  // Two copies of one source, side by side, with these variables set.
  Exit compare(const std::string& variables, const std::string& extension,
               const std::string& start) {
    for (const char* name : {"it's/new", "it's/old"})
      write(name + extension,
            start + assay::replace_all(source_text, "#include \"a #part.h\"\n", ""));
    return shell(fmt::format(
        "cd \"it's\" && {0} XDG_CACHE_HOME=$PWD/cache runner new{1} --against old{1} --force "
        "--set measure.max_samples=2",
        variables, extension));
  }
};

}  // namespace

TEST_CASE("a file is compiled again only when it or a header has changed", "[one_file]") {
  Project project;
  const Exit first = project.run_file();
  CHECK(first.status == 0);
  CHECK_THAT(first.err, Says("compiling"));
  CHECK(fs::exists(project.path("results/mine.h5")));
  project.write("it's/mine.cpp", source_text);
  CHECK_THAT(project.run_file().err, !Says("compiling"));

  const auto written = fs::last_write_time(project.path("it's/a #part.h"));
  project.write("it's/a #part.h", "#define VERDICT 1       \n");
  fs::last_write_time(project.path("it's/a #part.h"), written);
  CHECK_THAT(project.run_file().err, Says("compiling") && Says("wrong"));
  project.write("it's/a #part.h", "#define VERDICT ASSAY_OK\n");
  CHECK_THAT(project.run_file().err, !Says("compiling") && Says(": ok"));
}

TEST_CASE("a file that gains a header and loses it again is not compiled for ever", "[one_file]") {
  Project project;
  CHECK(project.run_file().status == 0);
  project.write("it's/more.h", "");
  project.write("it's/mine.cpp", std::string(source_text) + "#include \"more.h\"\n");
  CHECK_THAT(project.run_file().err, Says("compiling"));
  project.write("it's/mine.cpp", source_text);
  CHECK(project.run_file().status == 0);
  CHECK_THAT(project.run_file().err, !Says("compiling") && Says(": ok"));
}

TEST_CASE("a cached start does not call the compiler", "[one_file]") {
  Project project;
  project.write_script("cxx", "echo >>\"${0%/*}/calls\"\nexec c++ \"$@\"\n");
  const std::string command =
      "CXX=$PWD/cxx XDG_CACHE_HOME=$PWD/cache runner list \"it's/mine.cpp\"";
  CHECK(project.shell(command).status == 0);
  CHECK(fs::remove(project.path("calls")));
  CHECK(project.shell(command).status == 0);
  CHECK_FALSE(fs::exists(project.path("calls")));
}

TEST_CASE("further sources and archives are watched too", "[one_file]") {
  Project project;
  const auto archive = [&](const char* verdict) {
    project.write("it's/b.cpp", std::string("int b() { return ") + verdict + "; }");
    REQUIRE(project.shell("cd \"it's\" && c++ -c -fPIC b.cpp && ar rcs libb.a b.o").status == 0);
  };
  archive("0");
  project.write("it's/mine.cpp", std::string("// assay: a.cpp -L. -lb\n") + source_text);
  project.write("it's/a.cpp", "#include \"a.h\"\nint b();\nint a() { return A + b(); }");
  project.write("it's/a.h", "#define A 0");
  project.write("it's/a #part.h", "int a();\n#define VERDICT a()\n");
  CHECK(project.run_file().status == 0);
  CHECK_THAT(project.run_file().err, !Says("compiling"));
  archive("1");
  CHECK_THAT(project.run_file().err, Says(": wrong"));
  project.write("it's/a.h", "#define A -1");
  CHECK(project.run_file().status == 0);
  project.write("it's/a #part.h", "#define VERDICT 1\n");
  CHECK_THAT(project.run_file().err, Says(": wrong"));
}

TEST_CASE("a compiler's errors come through", "[one_file]") {
  Project project;
  project.write("it's/a #part.h", "\n#error not yet\n");
  const Exit exit = project.run_file();
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Says("a #part.h:2:2: error: ") && Says("mine.cpp did not compile"));
  CHECK_THAT(project.run("absent.cu").err, Says("there is no file absent.cu"));
}

TEST_CASE("a card that nvcc does not know leaves the CPU variants to run", "[one_file]") {
  Project project;
  project.write("it's/mine.cu", source_text);
  project.write_script("nvcc", R"(
[[ " $* " != *" -arch=native "* ]] || { echo "Unsupported gpu architecture" >&2; exit 1; }
for word; do [[ $word == -X[cl]*=* || $word == -lineinfo ]] || kept+=("$word"); done
exec c++ -x c++ -fPIC "${kept[@]}"
)");
  const Exit exit = project.shell(
      "CUDACXX=$PWD/nvcc CUDAFLAGS=-arch=native XDG_CACHE_HOME=$PWD/cache runner \"it's/mine.cu\" "
      "--set measure.max_samples=2");
  CHECK_THAT(exit.err, !Says("Unsupported"));
  CHECK(exit.status == 0);
}

TEST_CASE("two builds may share a compiler's files, wherever it is installed", "[one_file]") {
  Project project;
  project.install_compiler();
  const std::string uses_part = "// assay: -lpart\n#include <part.h>\n#define VERDICT part()\n";
  const Exit exit = project.compare("CXX=../wrappers/c++", ".cpp", uses_part);
  INFO(exit.err);
  CHECK_THAT(exit.out, Says("verdict") && Says("1 ok"));

  for (const char* users : {"CXXFLAGS='-isystem ../compiler/include -L../compiler'",
                            "CPATH=../compiler/include LIBRARY_PATH=../compiler"}) {
    CAPTURE(users);
    CHECK_THAT(project.compare(users, ".cpp", uses_part).err,
               Says("both builds would use") && Says("part.h"));
  }
  // A wrapper's place says nothing of the folders beside it.
  project.write("include/near.h", "");
  CHECK_THAT(
      project.compare("CXX=../wrappers/c++", ".cpp", uses_part + "#include \"../include/near.h\"\n")
          .err,
      Says("both builds would use") && Says("near.h"));
  project.write("it's/own.h", "");
  CHECK_THAT(project.compare("CXX=../wrappers/c++", ".cpp", "#include \"own.h\"\n" + uses_part).err,
             Says("both builds would use") && Says("own.h"));
  fs::copy(project.path("compiler/libpart.a"), project.path("it's/libown.a"));
  CHECK_THAT(
      project.compare("CXX=../wrappers/c++", ".cpp", "// assay: -L. -lown\n" + uses_part).err,
      Says("both builds would use") && Says("libown.a"));
}

#ifdef ASSAY_WITH_CUDA
TEST_CASE("an nvcc that is a wrapper has the toolkit that it calls", "[one_file]") {
  using namespace assay::host;
  const fs::path nvcc = find_cuda_program("nvcc");
  if (nvcc.empty()) {
    std::puts("SKIPPED: nvcc is not on PATH");
    return;
  }
  Project project;
  project.install_compiler();
  project.write_script("wrappers/nvcc", "exec " + shell_quoted(nvcc) + " \"$@\"\n");
  const fs::path toolkit = cuda_toolkit_folder(project.path("wrappers/nvcc"));
  CHECK(fs::exists(toolkit / "bin/nvcc"));
  CHECK(fs::equivalent(toolkit, cuda_toolkit_folder(nvcc)));

  const Exit exit = project.compare("CUDACXX=../wrappers/nvcc", ".cu", R"(
// assay: -ccbin ../wrappers/c++ -lpart
#include <nvrtc.h>
#include <part.h>
static int major_version, minor_version;
#define VERDICT (part() + nvrtcVersion(&major_version, &minor_version))
)");
  INFO(exit.err);
  CHECK_THAT(exit.out, Says("verdict") && Says("1 ok"));
}
#endif

TEST_CASE("a file serves wherever a plugin's name does", "[one_file]") {
  Project project;
  CHECK_THAT(project.run("list \"it's/mine.cpp\"").out, Says("mine: hello there"));
  CHECK_THAT(project.run("check \"it's/mine.cpp\"").out,
             Says("verify passed although run was left out"));
  CHECK_THAT(project.run("tool \"it's/mine.cpp\"").out, Says("ok, verified"));
  CHECK_THAT(project.run("--in-process tool \"it's/mine.cpp\"").out, Says("ok, verified"));
  project.write("it's/study.yaml", "plugin: mine.cpp\nmeasure: {max_samples: 2}\n");
  CHECK(project.run("\"it's/study.yaml\"").status == 0);
  CHECK(
      project.run("- <<EOF\n{plugin: \"it's/mine.cpp\", measure: {max_samples: 2}}\nEOF").status ==
      0);
  CHECK_THAT(project.run_file("surplus").err, Says("unexpected argument 'surplus'"));
  CHECK_THAT(project.run_file("--force -o \"it's/a #part.h\"").err, Says("the plugin"));
}

TEST_CASE("a file is known by its sources", "[one_file]") {
  Project project;
  REQUIRE(project.run_file("-o out.h5").status == 0);
  fs::remove_all(project.path("cache"));
  CHECK(project.run_file("-o out.h5 --resume").status == 0);
  fs::copy(project.path("it's"), project.path("before"));
  project.write("it's/a #part.h", "#define VERDICT 0\n");
  CHECK_THAT(project.run_file("-o out.h5 --resume").err, Says("the plugin's binary"));
  project.write("before/a #part.h", "#define VERDICT ASSAY_WRONG\n");
  project.run_file("-o both.h5 --against before");
  CHECK_THAT(project.run("show both.h5 --format json").out,
             Says("\"status\": \"ok\"") && Says("\"run_against_status\": \"wrong\""));
}
