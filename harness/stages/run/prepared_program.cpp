#include "stages/run/prepared_program.hpp"

#include "engine/compile.hpp"
#include "model/json.hpp"

namespace clport {
namespace {

const Strings optional_extensions = words("cl_khr_fp64 cl_khr_fp16 cl_khr_int64_base_atomics "
                                          "cl_khr_int64_extended_atomics cl_khr_3d_image_writes cl_khr_subgroups");

/// The fewest extensions with which the program would parse; none if no extension helps.
Strings lacking_extensions(const Compilation& compilation, Workbench& bench) {
    const auto parses_with = [&](const Strings& extensions) {
        Compilation richer = compilation;
        richer.target.extensions = compilation.target.extensions.value_or(Strings{});
        append(*richer.target.extensions, extensions);
        return bench.analyze("signatures", richer).get<SignatureAnswer>().error.empty();
    };
    Strings needed = optional_extensions;
    std::erase_if(needed, [&](const std::string& name) { return has_feature(compilation.target, name) != false; });
    if (!parses_with(needed))
        return {};
    for (const std::string& candidate : Strings(needed)) {
        Strings fewer = needed;
        std::erase(fewer, candidate);
        if (!fewer.empty() && parses_with(fewer))
            needed = fewer;
    }
    return needed;
}

bool is_same(const PreparedProgram& known, const Compilation& compilation, const Device& device) {
    return known.device.id == device.id && known.compilation.source.text == compilation.source.text &&
           Json(known.compilation.source.segments) == Json(compilation.source.segments) &&
           Json(known.compilation.options) == Json(compilation.options) &&
           known.compilation.requirements == compilation.requirements;
}

} // namespace

std::shared_ptr<const PreparedProgram> prepare_program(const Program& program, const Device& device, Workbench& bench) {
    auto& last = bench.kept<std::shared_ptr<const PreparedProgram>>();
    Compilation compilation = compile_for(program, device.target);
    if (last && is_same(*last, compilation, device))
        return last;
    SignatureAnswer answer = bench.analyze("signatures", compilation);
    Strings lacking = answer.error.empty() ? Strings() : lacking_extensions(compilation, bench);
    DriverProgram driver = driver_program(compilation, device, bench);
    return last = std::make_shared<const PreparedProgram>(PreparedProgram{device, std::move(compilation),
                                                                          std::move(driver), std::move(answer.kernels),
                                                                          std::move(answer.error), std::move(lacking)});
}

} // namespace clport
