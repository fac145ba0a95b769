#include "engine/coverage/ledger.hpp"

#include "formats/embedded/pieces.hpp"
#include "formats/embedded/written_code.hpp"
#include "model/json.hpp"

namespace clport {

std::vector<Ledger::Kernel*> Ledger::entries_for(const Outline& outline) {
    std::vector<Kernel*> entries;
    const Place* previous = nullptr;
    int order = 0;
    for (const auto& [name, place, obstacle] : outline.kernels) {
        order = previous != nullptr && *previous == place ? order + 1 : 0;
        previous = &place;
        entries.push_back(place.file.empty() ? nullptr
                                             : &files_[place.file].kernels[{place.line, place.column, order}]);
    }
    return entries;
}

void Ledger::add(const Outline& outline, Stage stage, const std::function<bool(const std::string&)>& got_through,
                 const Obstacle& obstacle, bool is_guessed) {
    const std::lock_guard lock(mutex_);
    // The least of several is kept, so that the results do not depend on which check ended first.
    const auto keep = [](Obstacle& kept, const Obstacle& met) {
        if (!met.reason.empty() && (kept.reason.empty() || met.reason < kept.reason))
            kept = met;
    };
    for (const auto& [name, skipped] : outline.skipped_lines) {
        const auto [file, is_new] = files_.try_emplace(name);
        file->second.skipped = is_new ? skipped : common_lines(file->second.skipped, skipped);
        keep(file->second.obstacle, obstacle);
    }
    const std::vector<Kernel*> entries = entries_for(outline);
    for (std::size_t at = 0; at < entries.size(); ++at) {
        if (entries[at] == nullptr)
            continue;
        const auto& [name, place, own_obstacle] = outline.kernels[at];
        Kernel& kernel = *entries[at];
        kernel.name = kernel.name.empty() ? name : std::min(kernel.name, name);
        kernel.is_sure |= !is_guessed && got_through(name) && own_obstacle.empty();
        if (!got_through(name))
            keep(kernel.obstacle, obstacle);
        else if (own_obstacle.empty())
            kernel.stages.insert(stage);
        else
            keep(kernel.obstacle, obstacle.remedy.empty() ? Obstacle{own_obstacle, ""} : obstacle);
    }
}

void Ledger::add_made_up(const Outline& outline, const std::map<std::string, MadeUpCoverage>& kernels,
                         bool is_guessed) {
    const auto is_entered = [&](const std::string& name) {
        return kernels.contains(name) && kernels.at(name).reason.empty();
    };
    add(outline, Stage::simulate, is_entered, {}, is_guessed);
    const std::lock_guard lock(mutex_);
    const std::vector<Kernel*> entries = entries_for(outline);
    for (std::size_t at = 0; at < entries.size(); ++at) {
        if (const auto found = kernels.find(outline.kernels[at].name); found != kernels.end() && entries[at] != nullptr)
            keep_furthest(entries[at]->made_up, found->second);
    }
}

void Ledger::add_by_name(const Program& program, Stage stage, const Strings& kernels) {
    const std::lock_guard lock(mutex_);
    for (const Strings* files : {&program.preludes, &program.sources}) {
        for (const std::string& file : *files) {
            for (const std::string& kernel : kernels)
                by_name_[{embedded::split_piece(file).file, kernel}].insert(stage);
        }
    }
}

const WrittenOutline& Ledger::written(const std::string& file) {
    std::unique_lock lock(mutex_);
    Written& known = written_[file];
    lock.unlock();
    std::call_once(known.is_read, [&] {
        try {
            known.outline = embedded::outline_of_file(file);
        } catch (const InputError&) { // NOLINT(bugprone-empty-catch): a check that needs the file says why
        }
    });
    return known.outline;
}

std::set<Stage> Ledger::stages_by_name(const std::string& file, const std::string& kernel) const {
    const auto found = by_name_.find({file, kernel});
    return found == by_name_.end() ? std::set<Stage>() : found->second;
}

void credit_kernels(Workbench& bench, const Program& program, const Compilation& compilation, Stage stage,
                    const Strings& kernels) {
    Ledger& ledger = bench.request().shared<Ledger>();
    Strings unplaced = kernels;
    try {
        const Outline outline = bench.analyze("outline", compilation).get<OutlineAnswer>().outline;
        ledger.add(
            outline, stage, [&](const std::string& name) { return contains(kernels, name); }, {},
            footing_of(program.assumptions) != Footing::shown);
        for (const CompiledKernel& kernel : outline.kernels)
            std::erase(unplaced, kernel.name);
    } catch (const WorkerFailure&) { // NOLINT(bugprone-empty-catch): the driver's verdict stands without Clang
    }
    ledger.add_by_name(program, stage, unplaced);
}

} // namespace clport
