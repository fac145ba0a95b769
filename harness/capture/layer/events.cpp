#include "capture/layer/objects.hpp"

namespace clport {
namespace {

/// The launch's own event, by the event that the application was given.
using StandIns = Tracked<cl_event, Event>;

cl_event own_event(cl_event event) {
    const Event* launch = StandIns::all().find(event);
    return launch != nullptr ? launch->get() : event;
}

bool has_failed(cl_event event) {
    cl_int state = CL_COMPLETE;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    return state < 0;
}

cl_int get_event_info(cl_event event, cl_event_info name, size_t room, void* value, size_t* size) {
    cl_event launch = own_event(event);
    const bool asks_launch = launch != event && (name == CL_EVENT_COMMAND_TYPE ||
                                                 (name == CL_EVENT_COMMAND_EXECUTION_STATUS && has_failed(launch)));
    return driver.clGetEventInfo(asks_launch ? launch : event, name, room, value, size);
}

cl_int get_event_time(cl_event event, cl_profiling_info name, size_t room, void* value, size_t* size) {
    return driver.clGetEventProfilingInfo(own_event(event), name, room, value, size);
}

} // namespace

cl_event stand_in_for(Event launch, Event last) {
    attempt([&] { StandIns::all().add(last.get(), std::move(launch)); });
    return last.release();
}

void hook_events(cl_icd_dispatch& table) {
    table.clGetEventInfo = get_event_info;
    table.clGetEventProfilingInfo = get_event_time;
    StandIns::hook_references<&cl_icd_dispatch::clRetainEvent, &cl_icd_dispatch::clReleaseEvent, driver>(table);
}

} // namespace clport
