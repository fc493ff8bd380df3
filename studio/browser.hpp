#pragma once

#include "common/text.hpp"

namespace assay::host {

// Opens an address in the desktop's browser, if there is a desktop. Every user can read a command
// line, so the address goes into a private file that leads there. That lasts as long as this does.
class BrowserLaunch {
 public:
  explicit BrowserLaunch(const std::string& address);
  BrowserLaunch(const BrowserLaunch&) = delete;
  BrowserLaunch& operator=(const BrowserLaunch&) = delete;
  ~BrowserLaunch();

 private:
  fs::path file_;
};

}  // namespace assay::host
