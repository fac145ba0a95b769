#include "stages/run/loop_limit.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

/// Calls the kernel and then runs a loop of its own, which is cut short if the kernel used up the iterations.
std::string probe_around(const Signature& kernel) {
    std::string parameters;
    Strings arguments;
    for (const Parameter& parameter : kernel.parameters) {
        arguments.push_back(fmt::format("clport_{}", arguments.size()));
        parameters += fmt::format("{} {}, ", parameter.spelling, arguments.back());
    }
    return fmt::format(R"(
__kernel void clport_probe_{0}({1}volatile __global int* clport_state) {{
    {0}({2});
    int clport_done = 0;
    while (clport_done < 3 + clport_state[0])
        clport_done += 1 + clport_state[0];
    if (clport_done != 3)
        clport_state[1] = 1;
}}
)",
                       kernel.name, parameters, join(arguments, ", "));
}

} // namespace

bool meets_loop_limit(const BoundCase& bound, const PreparedProgram& program, Workbench& bench) {
    if (!program.device.quirks.limits_loops)
        return false;
    static const Contents zeros{Contents::Kind::fill};
    const ValueType type = builtin_type("int").value();
    BoundCase probed = bound;
    const std::size_t state = probed.variables.size();
    probed.variables.push_back({.role = Variable::Role::buffer,
                                .type = type,
                                .size = 2 * type.size,
                                .offset = take_room(probed.memory_size, 2 * type.size),
                                .contents = TypedContents(zeros, type, {}),
                                .is_written = true});
    PreparedProgram probing = program;
    Strings wrapped;
    for (BoundStep& step : probed.steps) {
        if (!contains(wrapped, step.kernel.name))
            probing.driver.build.text += probe_around(step.kernel);
        wrapped.push_back(std::exchange(step.kernel.name, "clport_probe_" + step.kernel.name));
        step.kernel.parameters.push_back({.kind = ParameterKind::global});
        step.arguments.push_back(state);
    }
    try {
        const CaseRun run = run_case(probed, probing, {}, bench);
        return load(type.scalar, &run.bytes_of(probed, state, run.checkpoints.back())[type.size]) == 1;
    } catch (const WorkerFailure&) {
        return false;
    }
}

} // namespace clport
