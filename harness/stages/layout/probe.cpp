#include "stages/layout/probe.hpp"

#include "ipc/run_script.hpp"
#include "model/json.hpp"
#include "stages/build/driver_program.hpp"
#include "stages/layout/fields.hpp"

#include <fmt/format.h>

#include <cstring>

namespace clport {
namespace {

constexpr const char* probe_kernel = "clport_layout_probe";

/// Gives the value of an expression on the device.
using Measure = std::function<std::uint64_t(const std::string& expression)>;

/// Replaces the measures of `layout`, whose members are named after `path`, and which lies at `start`. The same walk
/// writes the probe and reads its answers, so the two cannot fall out of step.
void measure_parts(Layout& layout, const std::string& path, std::uint64_t start, const Measure& measure) {
    if (layout.kind == TypeKind::vector)
        layout.members.front().size = layout.size / (layout.count == 3 ? 4 : layout.count);
    if (layout.kind == TypeKind::array) {
        Layout& element = layout.members.front();
        element.size = measure(fmt::format("sizeof({}[0])", path));
        layout.count = element.size == 0 ? 0 : layout.size / element.size;
        measure_parts(element, path + "[0]", start, measure);
    }
    if (!is_record(layout))
        return;
    for (Layout& member : layout.members) {
        if (member.name.empty()) {
            // An anonymous member starts with its first own member.
            measure_parts(member, path, start, measure);
            member.offset = member.members.empty() ? member.offset : member.members.front().offset;
            for (Layout& inner : member.members) {
                inner.offset -= member.offset;
                member.size = std::max(member.size, inner.offset + inner.size);
            }
            continue;
        }
        const std::string name = path + "." + member.name;
        member.offset = measure(fmt::format("(__global const char*)&{} - clport_start", name)) - start;
        member.size = member.size == 0 ? 0 : measure(fmt::format("sizeof({})", name));
        measure_parts(member, name, start + member.offset, measure);
    }
}

void measure_struct(FoundStruct& found, const Measure& measure) {
    const std::string whole = fmt::format("(*(__global {}*)clport_start)", found.spelling);
    found.layout.size = measure(fmt::format("sizeof({})", found.spelling));
    found.layout.alignment = measure(fmt::format("__alignof__({})", found.spelling));
    measure_parts(found.layout, whole, 0, measure);
}

void measure_all(std::vector<FoundStruct>& structs, const Measure& measure) {
    for (FoundStruct& found : structs) {
        if (found.problem.empty() && found.spelling.empty())
            found.problem = "it is declared inside a function or has no name, so no probe can measure it";
        if (found.problem.empty())
            measure_struct(found, measure);
    }
}

/// The probe's last value is a 1, which shows that it ran to its end.
std::string probe_source(const Strings& shadowed_names, const Strings& expressions) {
    std::string text = "\n\n";
    for (const std::string& name : shadowed_names)
        text += fmt::format("#undef {}\n", name);
    text += fmt::format("__kernel void {}(__global unsigned int* clport_out) {{\n"
                        "    __global char* clport_start = (__global char*)clport_out;\n",
                        probe_kernel);
    for (std::size_t i = 0; i < expressions.size(); ++i)
        text += fmt::format("    clport_out[{}] = (unsigned int)({});\n", i, expressions[i]);
    return text + fmt::format("    clport_out[{}] = 1;\n}}\n", expressions.size());
}

DeviceScript probe_script(DeviceBuild build, std::uint64_t bytes) {
    ScriptLaunch launch{.kernel = probe_kernel, .global = {1}, .reads = {ScriptRead{}}};
    launch.arguments.push_back({.kind = ScriptArgument::Kind::buffer});
    return {.build = std::move(build), .buffers = {{.size = bytes}}, .launches = {launch}};
}

} // namespace

ProbeOutcome probe_structs(const KernelStructs& predicted, const Compilation& compilation, const Job& job,
                           Workbench& bench) {
    ProbeOutcome outcome{predicted.structs};
    Strings expressions;
    measure_all(outcome.structs, [&](const std::string& expression) {
        expressions.push_back(expression);
        return 1;
    });
    if (expressions.empty())
        return outcome;
    outcome.structs = predicted.structs;

    const DeviceBuild program = driver_program(compilation, *job.device, bench).build;
    std::vector<std::uint32_t> values(expressions.size() + 1);
    const std::uint64_t bytes = values.size() * sizeof values[0];
    DeviceScript script = probe_script(program, bytes);
    script.build.text += probe_source(predicted.shadowed_names, expressions);
    const SharedMemory memory(bytes);
    Worker& worker = bench.device_worker(job.device->driver);
    const ScriptAnswer answer = run_script(worker, script, memory, bench.settings().timeout);
    std::memcpy(values.data(), memory.bytes(0, bytes).data(), bytes);

    if (!answer.build_error.empty()) {
        const BuildAnswer alone = worker.call("build", program, bench.settings().timeout);
        outcome.is_programs_fault = !alone.error.empty();
        outcome.failure = outcome.is_programs_fault ? "the program does not build" : "the probe does not build";
        outcome.log = answer.build_log;
    } else if (values.back() != 1) {
        outcome.failure = "the probe did not run" + (answer.unsupported.empty() ? "" : ": " + answer.unsupported);
    } else {
        measure_all(outcome.structs, [next = values.begin()](const std::string&) mutable { return *next++; });
    }
    return outcome;
}

} // namespace clport
