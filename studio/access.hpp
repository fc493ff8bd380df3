// Who may talk to the studio. It runs code as its user, and others share the machine.
#pragma once

#include <string>

namespace assay::host {

class Access {
 public:
  Access();

  // Every path starts with this: a random token between slashes. A cookie would also be sent to
  // other programs' ports.
  const std::string& prefix() const { return prefix_; }

  // Why a request is refused; empty if it is not. `origin` is empty if it has no such header.
  std::string objection_to(const std::string& path, const std::string& host,
                           const std::string& origin) const;

 private:
  std::string prefix_;
};

}  // namespace assay::host
