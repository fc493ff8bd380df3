#pragma once

#include "api.hpp"

#include <memory>

namespace httplib {
class Server;
}

namespace assay::host {

// Serves the page and the Api on this machine's loopback address, from threads of its own.
class WebServer {
 public:
  // Any free port will do for 0. Throws UsageError if the port cannot be had.
  WebServer(Api& api, int port);
  WebServer(const WebServer&) = delete;
  WebServer& operator=(const WebServer&) = delete;
  ~WebServer();

  int port() const { return port_; }
  const std::string& address() const { return address_; }
  bool was_visited() const { return was_visited_; }

 private:
  std::unique_ptr<httplib::Server> server_;
  int port_;
  std::string address_;
  std::atomic<bool> was_visited_ = false;
  std::thread thread_;
};

}  // namespace assay::host
