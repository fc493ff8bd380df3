#pragma once

#include "json.hpp"
#include "protocol/layer.hpp"
#include "protocol/outcome.hpp"

namespace assay::host {

// A picture, or the reason why there is none. It never has a time.
struct Frame {
  Status status = Status::ok;
  std::string message;
  Json in_effect = Json::object();
  std::vector<Layer> layers;
  std::int64_t step = 0;  // Of a motion, since its start.
};

// The length of a JSON header as 4 bytes, that header, and the layers' arrays. page/frame.js reads
// it.
std::string encode_frame(const Frame& frame);

}  // namespace assay::host
