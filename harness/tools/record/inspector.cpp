#include "tools/record/inspector.hpp"

#include "engine/compile.hpp"
#include "engine/plan/devices.hpp"
#include "formats/options/options.hpp"
#include "formats/target/targets.hpp"
#include "model/json.hpp"

namespace clport {
namespace {

Target nearest_target(const CapturedDevice& device) {
    Target target = load_targets("cl3.0-max", {}).front();
    target.address_bits = static_cast<int>(device.address_bits);
    target.extensions = device.extensions;
    if (target.features && !contains(device.extensions, "cl_khr_fp64"))
        std::erase(*target.features, "__opencl_c_fp64");
    return target;
}

/// Only their own selectors switch these two drivers on, and the command may have done so by itself.
std::string selector_for(const CapturedDevice& device) {
    const std::string platform = lower(device.platform);
    return platform == "rusticl" || platform == "oclgrind" ? platform : "all";
}

} // namespace

const Device* Inspector::installed(const CapturedDevice& captured) {
    const std::string selector = selector_for(captured);
    if (!devices_.contains(selector))
        devices_[selector] = find_devices({selector}, request_).devices;
    for (const Device& device : devices_[selector]) {
        if (trim(device.name) == captured.name && trim(device.platform) == captured.platform &&
            trim(device.driver_version) == trim(captured.driver_version))
            return &device;
    }
    return nullptr;
}

fs::path Inspector::staged(const RecordedProgram& program) {
    fs::path folder = bench_.scratch() / program.fingerprint();
    if (!fs::exists(folder)) {
        for (const auto& [name, file] : program.files)
            write_atomically(folder / name, file.content);
    }
    return folder;
}

Compilation Inspector::compilation(const RecordedProgram& recorded, const CapturedDevice& captured) {
    const fs::path folder = staged(recorded);
    Program program{.options = parse_options(recorded.options, folder)};
    for (const std::string& source : recorded.sources)
        program.sources.push_back(folder / source);
    for (const std::string& include : recorded.include)
        program.options.include.push_back(folder / include);
    const Device* const device = installed(captured);
    return compile_for(program, device != nullptr ? device->target : nearest_target(captured));
}

std::vector<Finding> Inspector::clashes(const RecordedProgram& program, const CapturedDevice& device) {
    std::vector<Finding> findings = bench_.analyze("lint", compilation(program, device)).get<LintAnswer>().findings;
    std::erase_if(findings, [](const Finding& finding) {
        const auto says = [&](std::string_view words) { return contains(finding.message, words); };
        return finding.severity != Severity::error ||
               !(says("redefinition") || says("conflicting types") || says("follows non-static"));
    });
    for (Finding& finding : findings)
        finding.place.file = relative_name(finding.place.file, staged(program));
    return findings;
}

Signature Inspector::signature(const RecordedProgram& program, const CapturedLaunch& launch) {
    const auto [known, is_new] = signatures_.try_emplace(program.fingerprint() + launch.device.name);
    SignatureAnswer& answer = known->second;
    try {
        if (is_new)
            answer = bench_.analyze("signatures", compilation(program, launch.device));
    } catch (const std::runtime_error& failure) {
        answer.error = failure.what();
    }
    const auto kernel = std::ranges::find(answer.kernels, launch.kernel.name, &Signature::name);
    if (kernel == answer.kernels.end() || kernel->parameters.size() < launch.arguments.size()) {
        throw CannotReplay(
            "its parameters could not be read from the source" +
            (answer.error.empty() ? "" : ": " + replace_all(answer.error, (staged(program) / "").string(), "")));
    }
    return *kernel;
}

} // namespace clport
