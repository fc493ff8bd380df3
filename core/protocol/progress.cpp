#include "protocol/progress.hpp"

#include <fmt/format.h>

namespace assay::host {
namespace {

const char* stage_text(Stage stage) {
  switch (stage) {
    case Stage::start_up: return "start-up";
    case Stage::loading: return "loading";
    case Stage::opening_gpu: return "the opening of the GPU";
    case Stage::resolve: return "resolve";
    case Stage::setup:
    case Stage::variant_setup: return "setup";
    case Stage::compiling: return "compilation";
    case Stage::first_run: return "the first run";
    case Stage::chunk_loading: return "the loading of chunk";
    case Stage::chunk: return "chunk";
    case Stage::sampling: return "sampling";
    case Stage::draw: return "the draw for sample";
    case Stage::sample: return "sample";
    case Stage::repeated_run: return "a repeated run";
    case Stage::before_probes: return "the run before the probes";
    case Stage::tracing: return "a traced run";
    case Stage::counting: return "a counted run";
    case Stage::metering: return "the runs for energy";
    case Stage::own_inputs: return "the return to the case's own inputs";
    case Stage::last_run: return "the run after sampling";
    case Stage::without_run: return "the check that leaves out run";
    case Stage::write_files: return "write_files";
    case Stage::frame: return "a frame";
    case Stage::drawing: return "show";
    case Stage::clean_up: break;
  }
  return "clean-up";
}

}  // namespace

std::string position_text(const Position& at) {
  std::string text = fmt::format("{}{}", at.is_check ? "the check of " : "", stage_text(at.stage));
  if (at.number > 0) text += fmt::format(" {}", at.number);
  return at.seed < 0 ? text : fmt::format("{}, drawn with seed {}", text, at.seed);
}

}  // namespace assay::host
