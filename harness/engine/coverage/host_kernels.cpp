#include "engine/coverage/host_kernels.hpp"

#include "engine/coverage/obstacles.hpp"
#include "engine/guess/doubts.hpp"
#include "formats/embedded/host/host_file.hpp"
#include "formats/embedded/pieces.hpp"

namespace clport {
namespace {

std::optional<Obstacle> obstacle_of_host_kernel(const std::string& file, int line, const Subjects& subjects) {
    const std::shared_ptr<const embedded::HostFile> host = embedded::read_host_file(file);
    const auto defines_it = [&](const embedded::HostString& string) {
        return !string.is_part && std::ranges::any_of(string.kernels, [&](const embedded::EmbeddedKernel& kernel) {
            return kernel.origin.line == line;
        });
    };
    const auto string = std::ranges::find_if(host->strings, defines_it);
    if (string == host->strings.end())
        return std::nullopt;
    const auto subject = std::ranges::find_if(subjects.all, [&](const Subject& each) {
        return each.program.sources.back() == file && each.program.string == string->name;
    });
    if (!string->is_program() || (subject != subjects.all.end() && subject->program.lack))
        return Obstacle{"only a run of the host puts its program together", guess::record_advice(file)};
    if (subject != subjects.all.end())
        return std::nullopt;
    return Obstacle{
        "no [[program]] of the project file lists its string",
        obstacle_of_file(embedded::piece_name(file, string->name), OtherFile::unlisted, subjects.root).remedy};
}

} // namespace

void explain_host_kernels(std::vector<KernelCoverage>& kernels, const Plan& plan) {
    const Subjects& subjects = plan.subjects;
    for (KernelCoverage& kernel : kernels) {
        const std::string file = normal_path(kernel.file, subjects.root);
        if (!kernel.stages.empty() || embedded::host_language(file) == nullptr)
            continue;
        if (const std::optional<Place> place = guess::original_of({file, kernel.line}, subjects.copies)) {
            const std::string name = relative_name(place->file, subjects.root);
            const auto original = std::ranges::find_if(kernels, [&](const KernelCoverage& each) {
                return each.file == name && each.name == kernel.name && each.line >= place->line;
            });
            // Else the original is in another part of the plan, which tells of both.
            kernel = original == kernels.end()
                         ? KernelCoverage()
                         : KernelCoverage{kernel.name,      kernel.file,      kernel.line,      original->stages,
                                          original->reason, original->remedy, original->guessed};
        } else if (const std::optional<Obstacle> obstacle = obstacle_of_host_kernel(file, kernel.line, subjects)) {
            kernel.reason = obstacle->reason;
            kernel.remedy = obstacle->remedy;
        }
    }
    std::erase_if(kernels, [](const KernelCoverage& kernel) { return kernel.file.empty(); });
}

} // namespace clport
