#pragma once

// The layer lives inside someone else's process. It prints nothing, starts no thread, keeps no file open, never
// waits for the device and lets no exception out. Its state is never destroyed, because applications call OpenCL
// from their own exit handlers.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include "capture/format/tally.hpp"

#include <stdexcept>

namespace clport {

/// The next layer, or the loader.
extern cl_icd_dispatch driver;

struct Recorder {
    explicit Recorder(const fs::path& folder) : capture(folder), settings(capture.settings()), tally(capture) {}

    Capture capture;
    CaptureSettings settings;
    Tally tally;
};

const Recorder& recorder();

/// Runs the layer's own work, whose failure must not become the application's. Gives whether it succeeded.
bool attempt(const auto& work) noexcept {
    try {
        work();
        return true;
    } catch (const std::exception& error) {
        recorder().tally.note_trouble(error.what());
        return false;
    }
}

/// Throws std::runtime_error for the status of a failed call of the layer's own.
void require_success(cl_int status);

template <class Value, class Handle>
Value query(auto getter, Handle handle, cl_uint name) {
    Value value{};
    require_success(getter(handle, name, sizeof value, &value, nullptr)); // NOLINT(bugprone-sizeof-expression)
    return value;
}

template <class Element, class Handle>
std::vector<Element> query_list(auto getter, Handle handle, cl_uint name) {
    std::size_t size = 0;
    require_success(getter(handle, name, 0, nullptr, &size));
    std::vector<Element> list(size / sizeof(Element)); // NOLINT(bugprone-sizeof-expression)
    require_success(getter(handle, name, size, list.data(), nullptr));
    return list;
}

std::string query_text(auto getter, auto handle, cl_uint name) {
    const std::vector<char> text = query_list<char>(getter, handle, name);
    return {text.begin(), std::find(text.begin(), text.end(), '\0')};
}

CapturedDevice describe_device(cl_device_id device);

void hook_programs(cl_icd_dispatch& table);
void hook_memory(cl_icd_dispatch& table);
void hook_kernels(cl_icd_dispatch& table);
void hook_launches(cl_icd_dispatch& table);
void hook_snapshots(cl_icd_dispatch& table);
void hook_events(cl_icd_dispatch& table);

} // namespace clport
