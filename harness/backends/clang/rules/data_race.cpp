#include "backends/clang/flow/memory/call_chains.hpp"
#include "backends/clang/flow/sharing/sharing.hpp"
#include "backends/clang/flow/trace/races.hpp"

#include <fmt/format.h>

namespace clport::data_race_rule {
namespace {

using namespace clang;
using namespace flow;

std::string_view verb(const LocalAccess& access) {
    return access.kind == LocalAccess::Kind::read    ? "reads"
           : access.kind == LocalAccess::Kind::write ? "writes"
                                                     : "updates";
}

std::string who(const LocalAccess& access, const GroupShape& shape) {
    if (access.item == LocalAccess::copier)
        return "the copy";
    const std::int64_t x = access.item % shape[0];
    const std::int64_t y = access.item / shape[0] % shape[1];
    if (shape[2] > 1)
        return fmt::format("work-item ({}, {}, {})", x, y, access.item / shape[0] / shape[1]);
    return shape[1] > 1 ? fmt::format("work-item ({}, {})", x, y) : fmt::format("work-item {}", x);
}

/// Such as "tile[2][5]".
std::string element_name(const Race& race, const ASTContext& ast) {
    std::string name(name_of(*race.object));
    if (race.earlier.is_sample && race.later.is_sample)
        return fmt::format("an element of '{}'", name);
    std::int64_t offset = race.offset;
    QualType type = type_of_local(*race.object);
    for (bool is_indexed = isa<ParmVarDecl>(race.object); is_indexed || type->isArrayType(); is_indexed = false) {
        type = is_indexed ? type : ast.getAsArrayType(type)->getElementType();
        const std::int64_t size = std::max<std::int64_t>(size_of(type, ast), 1);
        name += fmt::format("[{}]", offset / size);
        offset %= size;
    }
    return name;
}

std::string hint_for(const Race& race) {
    if (race.earlier.site == race.later.site && race.earlier.kind == race.later.kind)
        return "give each work-item an element of its own, or use an atomic function";
    if (race.earlier.item == LocalAccess::copier)
        return "call wait_group_events before this";
    if (race.earlier.site == race.later.site)
        return "use an atomic function, or let one work-item do it between barriers";
    if (race.weak_barrier != nullptr && builtin_kind(*race.weak_barrier) != Builtin::wait_for_copies)
        return "put barrier(CLK_LOCAL_MEM_FENCE) in the place of the call between them";
    return race.earlier.kind == LocalAccess::Kind::read
               ? "put barrier(CLK_LOCAL_MEM_FENCE) between the read and this write, where all work-items reach it"
               : "put barrier(CLK_LOCAL_MEM_FENCE) before this, where all work-items reach it";
}

std::string why_it_is_no_barrier(const CallExpr& call) {
    switch (builtin_kind(call)) {
    case Builtin::fence:
        return "a fence orders the accesses of one work-item, and waits for no other";
    case Builtin::wait_for_copies:
        return "this waits for copies, and not for other work-items";
    case Builtin::sub_group_barrier:
        return "this orders local memory only within a sub-group, and only with CLK_LOCAL_MEM_FENCE";
    default:
        return "this barrier lacks CLK_LOCAL_MEM_FENCE";
    }
}

Finding& report(Lint& lint, const Race& race, const Launch& launch) {
    const std::string element = element_name(race, lint.ast());
    const auto side_of = [&](const LocalAccess& access) {
        return RaceSide{lint.parse().place(access.site->getBeginLoc()), who(access, launch.shape),
                        fmt::format("{} {}", verb(access), element)};
    };
    Finding& finding = lint.report(
        race.later.site->getBeginLoc(),
        fmt::format("{} {} {} here, and {} {} it with no barrier between; the result depends on the order in which the "
                    "device runs them",
                    who(race.later, launch.shape), verb(race.later), element, who(race.earlier, launch.shape),
                    verb(race.earlier)));
    finding.hint = hint_for(race);
    finding.race = {side_of(race.later), side_of(race.earlier)};
    if (race.earlier.site != race.later.site)
        lint.note(finding, race.earlier.site->getBeginLoc(),
                  fmt::format("{} {} {} here", who(race.earlier, launch.shape), verb(race.earlier), element));
    if (race.weak_barrier != nullptr)
        lint.note(finding, race.weak_barrier->getBeginLoc(), why_it_is_no_barrier(*race.weak_barrier));
    return finding;
}

/// One missing barrier makes many races, so those of one barrier interval are one finding.
void report_traced(Lint& lint, const ShownRaces& shown) {
    Finding* finding = nullptr;
    std::size_t interval = 0;
    std::vector<std::pair<std::string, int>> lines_shown;
    for (const Race& race : shown.races) {
        const Place place = lint.parse().place_of_use(race.later.site->getBeginLoc());
        if (contains(lines_shown, std::pair(place.file, place.line)))
            continue;
        lines_shown.emplace_back(place.file, place.line);
        Finding& own = report(lint, race, shown.launch);
        if (finding == nullptr || race.interval != interval) {
            finding = &own;
        } else {
            finding->notes.push_back(
                {place, fmt::format("'{}' is shared without a barrier here too", name_of(*race.object))});
            lint.fold_last_into(*finding);
        }
        interval = race.interval;
    }
}

void report_unordered(Lint& lint, const Unordered& race) {
    const std::string_view name = name_of(*race.later.storage.variable);
    Finding& finding = lint.report(
        race.later.site->getBeginLoc(),
        fmt::format("a work-item {} '{}' here while others may still be {} it, with no barrier between; the result "
                    "depends on the order in which the device runs them",
                    race.later.is_write ? "overwrites" : "reads", name, race.later.is_write ? "reading" : "writing"));
    finding.severity = Severity::warning;
    finding.hint = "put barrier(CLK_LOCAL_MEM_FENCE) between the two, where all work-items reach it";
    const auto side_of = [&](const SharedAccess& access, const char* actor) {
        return RaceSide{lint.parse().place(access.site->getBeginLoc()), actor,
                        fmt::format("{} '{}'", access.is_write ? "writes" : "reads", name)};
    };
    finding.race = {side_of(race.later, "one work-item"), side_of(race.earlier, "another work-item")};
    note_calls(lint, finding, race.later.chain);
    lint.note(finding, race.earlier.site->getBeginLoc(),
              fmt::format("'{}' is {} here", name, race.earlier.is_write ? "written" : "read"));
    note_calls(lint, finding, race.earlier.chain);
}

void report_lost_update(Lint& lint, const SharedAccess& update) {
    Finding& finding = lint.report(
        update.site->getBeginLoc(),
        fmt::format("many work-items update the same element of '{}' here at once, so some of the updates are lost",
                    name_of(*update.storage.variable)));
    finding.severity = Severity::warning;
    finding.hint = "use an atomic function, or let one work-item do it";
    note_calls(lint, finding, update.chain);
}

void check_kernel(Lint& lint, const FunctionDecl& kernel) {
    auto& functions = lint.shared<Functions>();
    const auto shown = find_races(functions, kernel);
    if (shown)
        report_traced(lint, *shown);
    // A kernel that never asks for an id is run as a single work-item.
    if (!functions.effects(*kernel.getBody()).asks_id)
        return;
    const bool is_alone = required_shape(kernel) == GroupShape{1, 1, 1};
    const Sharing& sharing = lint.shared<SharedMemory>().of(kernel);
    if (!shown && !is_alone && !sharing.races.empty())
        report_unordered(lint, sharing.races.front());
    for (const SharedAccess& update : sharing.lost_updates) {
        if (!is_alone && (!shown || is_global(update.site->getType())))
            report_lost_update(lint, update);
    }
}

void check(Lint& lint) {
    for (const FunctionDecl* kernel : lint.shared<Functions>().kernels())
        check_kernel(lint, *kernel);
}

const Rule rule("data-race", {on_flow(check)});

} // namespace
} // namespace clport::data_race_rule
