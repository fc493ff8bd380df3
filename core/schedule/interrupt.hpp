#pragma once

#include <exception>

namespace assay::host {

struct Interrupted : std::exception {};

// From this call on, Ctrl-C, SIGTERM and SIGHUP only make throw_if_interrupted() throw, and a
// closed pipe does not end the process: the runner gets to save what is finished.
void catch_interrupts();
void throw_if_interrupted();

// For a worker, which the runner alone decides to stop.
void ignore_interrupts();

}  // namespace assay::host
