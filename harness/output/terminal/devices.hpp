#pragma once

#include "model/device.hpp"

namespace clport {

/// Two lines on stdout.
void print_device(const Device& device);

/// One line on stdout.
void print_target(const Target& target);

/// Prints each as "clport: REMARK" to stderr, after all that is on its way to stdout.
void print_remarks(const Strings& remarks);

} // namespace clport
