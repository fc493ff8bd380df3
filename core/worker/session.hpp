#pragma once

#include "worker/live_case.hpp"

#include <map>
#include <memory>

namespace assay::host {

// Answers requests in this process, and keeps plugins and the GPU open between them.
class Session {
 public:
  Session(int gpu_ordinal, Hooks::Report report, FileCheck check_file,
          Hooks::AwaitTurn await_turn = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Whatever is thrown becomes a Refusal.
  Reply answer(const Request& request);

 private:
  Reply reply_to(const DescribePlugin& request);
  Reply reply_to(const DescribeGpu& request);
  Reply reply_to(const ListLibraries& request);
  Reply reply_to(const MeasureBandwidth& request);
  Reply reply_to(const RunCase& request);
  static Reply reply_to(const Turn& request);

  const PluginTable& plugin(const Names& paths);
  Gpu& gpu();

  int gpu_ordinal_;
  Hooks hooks_;
  std::map<Names, PluginTable> plugins_;
  std::unique_ptr<Gpu> gpu_;
};

}  // namespace assay::host
