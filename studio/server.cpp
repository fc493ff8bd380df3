#include "server.hpp"

#include "access.hpp"
#include "folder.hpp"

#include <httplib.h>

namespace assay::host {
namespace {

using Asked = httplib::Request;
using Answer = httplib::Response;

constexpr const char* loopback = "127.0.0.1";
constexpr std::size_t largest_body = std::size_t{256} << 20;

// The library would compress a plain body, which takes longer than sending it.
void send(Answer& answer, int status, std::string bytes, const char* type) {
  answer.status = status;
  const auto kept = std::make_shared<const std::string>(std::move(bytes));
  answer.set_content_provider(
      kept->size(), type, [kept](std::size_t at, std::size_t size, httplib::DataSink& sink) {
        return at + size <= kept->size() && sink.write(kept->data() + at, size);
      });
}

void send_json(Answer& answer, const Json& json, int status = 200) {
  send(answer, status, text_of(json), "application/json");
}

void send_failure(Answer& answer, const std::exception_ptr& thrown) {
  const auto refuse = [&](int status, const char* kind, const char* message) {
    send_json(answer, {{"kind", kind}, {"message", message}}, status);
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const Stopped&) {
    refuse(409, "cancelled", "it was cancelled");
  } catch (const NotOpen&) {
    refuse(409, "closed", "no plugin is open");
  } catch (const FileExists& error) {
    refuse(409, "exists", error.what());
  } catch (const UsageError& error) {
    refuse(400, "refused", error.what());
  } catch (const Json::exception& error) {
    refuse(400, "refused", error.what());
  } catch (const std::exception& error) {
    refuse(500, "failed", error.what());
  }
}

// Before any of a body is read.
std::pair<int, std::string> objection_to(const Asked& asked, const Access& access) {
  const auto header = [&](const char* name) { return asked.get_header_value(name); };
  std::string objection = access.objection_to(asked.path, header("Host"), header("Origin"));
  if (!objection.empty()) return {403, objection};
  if (asked.method == "GET") return {};
  if (asked.method != "POST") return {405, "The studio takes only GET and POST."};
  if (!asked.has_header("Content-Length") || asked.has_header("Transfer-Encoding") ||
      asked.has_header("Content-Encoding"))
    return {411, "A body must be plain, and state its length."};
  if (std::strtoull(header("Content-Length").c_str(), nullptr, 10) > largest_body)
    return {413, fmt::format("That is over the limit of {} MiB.", largest_body >> 20)};
  return {};
}

Json parse_body(const Asked& asked) {
  return Json::parse(asked.body, [](int depth, Json::parse_event_t /*event*/, Json& /*part*/) {
    constexpr int deepest = 8;  // Copying a value recurses.
    return depth <= deepest ? true : throw UsageError("the request is nested too deeply");
  });
}

void send_page(const fs::path& folder, const std::string& name, Answer& answer) {
  static const std::map<std::string, const char*> types{{".html", "text/html; charset=utf-8"},
                                                        {".css", "text/css; charset=utf-8"},
                                                        {".js", "text/javascript; charset=utf-8"},
                                                        {".svg", "image/svg+xml"}};
  const fs::path file = folder / (name.empty() ? "index.html" : name);
  const auto type = types.find(file.extension());
  if (type == types.end() || !fs::is_regular_file(file))
    send(answer, 404, "The studio has no such page.", "text/plain");
  else
    send(answer, 200, read_bytes(file), type->second);
}

void add_routes(httplib::Server& server, const std::string& prefix, Api& api) {
  server.Get(prefix + R"((\w+\.\w+)?)", [&api](const Asked& asked, Answer& answer) {
    send_page(api.context().prefix() / "share/assay/studio", asked.matches[1], answer);
  });
  server.Post(prefix + "api/frame", [&api](const Asked& asked, Answer& answer) {
    send(answer, 200, api.frame(parse_body(asked)), "application/octet-stream");
  });
  server.Post(prefix + R"(api/(\w+))", [&api](const Asked& asked, Answer& answer) {
    send_json(answer, api.call(asked.matches[1], parse_body(asked)));
  });
  server.Post(prefix + "upload", [](const Asked& asked, Answer& answer) {
    std::string name = asked.get_param_value("name");
    const std::string if_taken = asked.get_param_value("ifTaken");
    if (if_taken == "number")
      name = keep_file(name, asked.body);
    else
      save_file(name, asked.body, if_taken == "replace");
    send_json(answer, {{"name", name}});
  });
}

void configure(httplib::Server& server) {
  // A connection holds a thread, and a browser opens six.
  server.new_task_queue = [] { return new httplib::ThreadPool(64); };
  server.set_keep_alive_max_count(10'000);
  server.set_keep_alive_timeout(1);
  server.set_payload_max_length(largest_body);
  server.set_write_timeout(30);
  server.set_tcp_nodelay(true);
  // By default, a second server could share the port, and be sent the token.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Referrer-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
  server.set_exception_handler(
      [](const Asked& /*asked*/, Answer& answer, const std::exception_ptr& thrown) {
        send_failure(answer, thrown);
      });
}

}  // namespace

WebServer::WebServer(Api& api, int port)
    : server_(std::make_unique<httplib::Server>()), port_(port) {
  const Access access;
  configure(*server_);
  add_routes(*server_, access.prefix(), api);
  server_->set_pre_routing_handler([this, access](const Asked& asked, Answer& answer) {
    const auto [status, objection] = objection_to(asked, access);
    if (objection.empty()) {
      was_visited_ = true;
      return httplib::Server::HandlerResponse::Unhandled;
    }
    // Failing after the text closes the connection, so that no body is taken for a request.
    answer.status = status;
    answer.set_header("Connection", "close");
    answer.set_content_provider(
        objection.size(), "text/plain",
        [text = objection](std::size_t, std::size_t, httplib::DataSink& sink) {
          sink.write(text.data(), text.size());
          return false;
        });
    return httplib::Server::HandlerResponse::Handled;
  });
  if (port == 0) port_ = server_->bind_to_any_port(loopback);
  if (port == 0 ? port_ < 0 : !server_->bind_to_port(loopback, port))
    fail<UsageError>("cannot listen on port {}: {}; choose another with --port", port,
                     std::strerror(errno));
  address_ = fmt::format("http://{}:{}{}", loopback, port_, access.prefix());
  thread_ = std::thread([this] { server_->listen_after_bind(); });
  // Until then, it could not be stopped.
  while (!server_->is_running()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

WebServer::~WebServer() {
  server_->stop();
  thread_.join();
}

}  // namespace assay::host
