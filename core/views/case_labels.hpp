#pragma once

#include "protocol/case.hpp"

#include <span>

namespace assay::host {

// Names a planned case by what sets it apart: "cpu.serial hashes=3 ratio=1.1".
class CaseLabels {
 public:
  CaseLabels(const PluginInfo& plugin, std::span<const Case> cases);

  std::string label(const Case& current) const;
  // The settings that every case shares.
  std::string constants() const { return settings(first_, false); }

 private:
  std::string settings(const Case& current, bool varying) const;

  const PluginInfo& plugin_;
  Case first_;
  bool seed_varies_ = false;
  std::vector<bool> varies_;
};

}  // namespace assay::host
