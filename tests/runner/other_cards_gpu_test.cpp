// What owners of other cards would see, as far as a newer card can show it.
#include "support/gpu.hpp"
#include "support/sandbox.hpp"

#include <assay/support/architecture.hpp>

using namespace assay::host;

namespace {

bool is_after_turing() {
  return !no_gpu() && assay::card_architecture() >= 80;
}

std::string as_a_t4() {
  return "export ASSAY_SMALL_CARD=T4 LD_PRELOAD=" +
         shell_quoted(bin_folder() / "fixtures/nvidia/libsmall_card.so") + "; ";
}

Exit run_template(Sandbox& box, const std::string& flags) {
  return box.shell("runner new mine >/dev/null; CUDAFLAGS='" + flags +
                   "' runner mine/mine.cu -o out.h5 --set 'n=[100,200]'");
}

}  // namespace

TEST_CASE("code for an older generation runs, and says what it is", "[one_file][gpu]") {
  if (!is_after_turing()) return;
  Sandbox box;
  const Exit exit = run_template(box, "-arch=sm_75");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.out, Says("cases 1, 3: ok: this is code for compute capability 7.5") &&
                           Says(fmt::format("ARCHITECTURES={}", assay::card_architecture())));
  CHECK_THAT(box.shell("CUDAFLAGS=-arch=sm_75 runner tool mine/mine.cu cuda").err,
             Says("this is code for compute capability 7.5"));
}

TEST_CASE("a plugin without code for the card gets one message", "[one_file][gpu]") {
  if (!is_after_turing()) return;
  Sandbox box;
  const Exit exit = run_template(box, "-gencode arch=compute_75,code=sm_75");
  CHECK(exit.status == 1);
  CHECK(box.results().cases.get<Texts>("status") == Texts{"ok", "error", "ok", "error"});
  CHECK_THAT(exit.out, Says("cases 1, 3: error: the plugin has no code that the ") &&
                           Says("build it on this machine"));
}

TEST_CASE("a runner without code for the card skips its CUDA cases", "[runner][gpu]") {
  if (no_gpu()) return;
  Sandbox box;
  const std::string command =
      "export CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1 CUDA_CACHE_DISABLE=1; "
      "runner cuckoo --keys 100";
  CHECK_THAT(box.shell(command).out, Says("cuckoo cpu."));
  const Exit required = box.shell(command + " --require-gpu");
  CHECK(required.status == 1);
  CHECK_THAT(required.err, Says("no GPU: the runner has no code that the "));
}

TEST_CASE("with a T4's limits, cases that take a slower kernel say so", "[runner][gpu]") {
  if (!is_after_turing()) return;
  const auto [arguments, remark] = GENERATE(table<std::string, std::string>(
      {{"voronoi cuda --width 16384 --height 64 --distribution line", "does not fit in this GPU's"},
       {"cnn cuda --precision float32", "no fast float64 tensor cores"}}));
  const Exit exit = Sandbox().shell(as_a_t4() + "runner " + arguments);
  CHECK(exit.status == 0);
  CHECK_THAT(exit.err, Says(remark));
}

TEST_CASE("with a T4's limits, a table finds 8-byte values of 4-byte keys", "[cuckoo][gpu]") {
  if (!is_after_turing()) return;
  const Exit exit = Sandbox().shell(as_a_t4() + shell_quoted(bin_folder() / "cuckoo_editor"));
  CHECK_THAT(exit.out, Says("\n0 faults, 0 wrong sizes"));
}
