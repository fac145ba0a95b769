#include "backends/simulator/machine/machine.hpp"

#include <fmt/format.h>

namespace clport::simulator {
namespace {

constexpr std::size_t most_findings = 32;
constexpr std::size_t most_printed_bytes = 16 << 10;

std::string element_text(const std::string& name, std::uint64_t element_size, std::uint64_t size, std::int64_t offset) {
    const auto step = static_cast<std::int64_t>(element_size);
    if (size == element_size && offset >= 0 && offset < step)
        return "'" + name + "'";
    return fmt::format("{}[{}]", name, (offset < 0 ? offset + 1 : offset) / step - (offset < 0 ? 1 : 0));
}

const char* verb_for(bool is_write, Reach reach) {
    if (reach != Reach::none)
        return is_write ? "atomically changes" : "atomically reads";
    return is_write ? "writes" : "reads";
}

} // namespace

void Machine::print(std::string_view text) {
    printed_ += text.substr(0, most_printed_bytes - printed_.size());
}

std::string Machine::who(Stamp stamp) const {
    const auto [group_index, index] = races_.actor_of(stamp);
    const Triple group = coordinates(group_index, geometry_.group_counts());
    const Triple size = geometry_.size_of_group(group);
    if (index == volume(size))
        return "an asynchronous copy of group " + geometry_.text_of(group);
    Triple id;
    for (unsigned axis = 0; axis < 3; ++axis)
        id[axis] = answer_to(Query::global_id, axis, geometry_, {group, size}, index);
    return "work-item " + geometry_.text_of(id);
}

Finding Machine::finding_at(const WorkItem& item, const char* rule, std::string message) const {
    Finding finding{.rule = rule, .place = program_.place_of(item.position), .message = std::move(message)};
    for (auto call = item.calls.rbegin(); call != item.calls.rend(); ++call)
        finding.notes.push_back({program_.place_of(*call), "called from here"});
    return finding;
}

bool Machine::is_new(std::string_view rule, const Place& place) const {
    return observer_ == nullptr && reported_.size() < most_findings &&
           std::ranges::none_of(reported_, [&](const Reported& known) {
               return known.finding.place.line == place.line && known.finding.rule == rule &&
                      known.finding.place.file == place.file;
           });
}

bool Machine::is_wanted(std::string_view rule, const Place& place, const Fault& fault) {
    return observer_ != nullptr ? observer_->note_fault(fault) : is_new(rule, place);
}

void Machine::add(Finding finding, std::uint32_t unset_object) {
    if (observer_ != nullptr)
        return observer_->note_words(std::move(finding));
    // Where groups are left out, this one may turn out to be no fault.
    const bool may_be_dropped = unset_object != 0 && memory_[unset_object].space == Space::global;
    has_errors_ = has_errors_ || (finding.severity == Severity::error && !may_be_dropped);
    if (is_new(finding.rule, finding.place))
        reported_.push_back({std::move(finding), unset_object});
}

void Machine::report(const WorkItem& item, const char* rule, const std::function<std::string()>& message,
                     const std::vector<Note>& notes, const Fault& fault) {
    if (item.is_astray || !is_wanted(rule, program_.place_of(item.position), fault))
        return;
    Finding finding = finding_at(item, rule, message());
    finding.notes.insert(finding.notes.begin(), notes.begin(), notes.end());
    add(std::move(finding));
}

Doubt Machine::undefined_result(const WorkItem& item, const char* rule, const std::function<std::string()>& what,
                                Severity severity) {
    if (item.is_astray)
        return Doubts::reported;
    return doubts_.raise(item.position, severity, [&] {
        Finding finding = finding_at(item, rule, fmt::format("{}, in {}", what(), who(item)));
        finding.severity = severity;
        return finding;
    });
}

void Machine::report_use(Doubt doubt, const Finding& use) {
    if (Origin* origin = doubts_.raised(doubt)) {
        origin->was_reported = true;
        Finding finding = origin->finding;
        finding.notes.push_back({use.place, "the result " + use.message});
        add(std::move(finding));
    } else if (const auto object = Doubts::unset_object(doubt)) {
        const Object& unset = memory_[*object];
        Finding finding = use;
        finding.rule = *object == 0 ? "undefined-result" : "uninitialised";
        finding.message = *object == 0 ? "a constant whose value is undefined " + use.message
                                       : fmt::format("an unset value of '{}' {}", unset.name, use.message);
        if (*object < program_.variables.size() && program_.variables[*object].place.line != 0)
            finding.notes.push_back(
                {program_.variables[*object].place, fmt::format("'{}' is declared here", unset.name)});
        add(std::move(finding), *object);
    }
}

bool Machine::require_defined(WorkItem& item, Doubt doubt, std::string_view use) {
    if (doubt == 0)
        return true;
    if (Doubts::spread(doubt) == Doubts::unknown)
        throw GroupEnded{Ending::abandoned};
    const Origin* origin = doubts_.raised(doubt);
    const bool is_known = origin != nullptr
                              ? origin->was_reported
                              : doubt >= Doubts::reported || !is_new("uninitialised", program_.place_of(item.position));
    if (!item.is_astray && !is_known)
        report_use(doubt, finding_at(item, "", fmt::format("{}, in {}", use, who(item))));
    item.is_astray = item.is_astray || !Doubts::is_mild(doubt);
    return Doubts::is_mild(doubt);
}

void Machine::report_outputs(std::uint32_t object, std::uint64_t offset, std::uint64_t size,
                             std::span<const std::uint8_t> is_data) {
    const Object& output = memory_[object];
    // A byte with no origin was never written, which the comparison with the reference shows.
    std::set<OriginId> seen{0};
    for (std::uint64_t at = 0; at < size && output.storage->has_origins; ++at) {
        if (output.undefined[offset + at] != 0 && is_data[at % is_data.size()] != 0 &&
            seen.insert(output.storage->origins[output.start + offset + at]).second)
            report_output(object, offset + at);
    }
}

void Machine::report_output(std::uint32_t object, std::uint64_t offset) {
    const Object& output = memory_[object];
    const Doubt doubt = Doubt{output.storage->origins[output.start + offset]} << 16;
    if (const Origin* origin = doubts_.raised(doubt); origin != nullptr && origin->was_reported)
        return;
    const std::uint64_t byte = offset % output.element_size;
    Finding use{.message = fmt::format("reaches the output {}[{}]{}", output.name, offset / output.element_size,
                                       byte == 0 ? "" : fmt::format(", at its byte {}", byte))};
    Position position = last_position_;
    if (const History* history = output.history) {
        const std::uint64_t cell = (output.start + offset) >> history->shift;
        const bool is_atomic = history->atomics && history->atomics[cell].stamp() > history->writes[cell].stamp();
        const Record store = (is_atomic ? history->atomics : history->writes)[cell];
        position = store.stamp() != 0 ? store.position() : position;
        if (races_.is_of_this_launch(store))
            use.message += ", in " + who(store.stamp());
    }
    use.place = program_.place_of(position);
    const std::uint32_t unset = Doubts::unset_object(doubt).value_or(0);
    if (observer_ == nullptr ||
        (unset != 0 && observer_->note_fault({Fault::Kind::unset_output, unset, object, position, position})))
        report_use(doubt, use);
}

void Machine::report_race(const WorkItem& item, const Races::Access& access, std::uint32_t index, bool is_write,
                          const Conflict& conflict) {
    raced_objects_.insert(index);
    has_errors_ = true;
    const Record other = conflict.other;
    // Which access comes first depends on the order of the work-items, so the later in the source takes the finding.
    const Place& here = program_.place_of(item.position);
    const Place& there = program_.place_of(other.position());
    const bool is_here_later = std::pair(here.line, here.column) >= std::pair(there.line, there.column);
    const bool is_across_groups = races_.actor_of(other.stamp()).group != races_.actor_of(item.clock.stamp).group;
    Fault fault{Fault::Kind::race, index, index, item.position, other.position(), is_write && conflict.was_write,
                is_across_groups};
    if (!is_write || (conflict.was_write && fault.other < fault.position))
        std::swap(fault.position, fault.other);
    if (!is_wanted("data-race", is_here_later ? here : there, fault))
        return;
    const Object& object = memory_[index];
    const std::string element = element_text(object.name, object.element_size, object.size,
                                             static_cast<std::int64_t>(access.offset - object.start));
    const auto side_of = [&](const Place& place, Stamp stamp, bool writes, Reach reach) {
        return RaceSide{place, who(stamp), verb_for(writes, reach)};
    };
    std::vector sides{side_of(here, item.clock.stamp, is_write, access.reach),
                      side_of(there, other.stamp(), conflict.was_write, other.reach())};
    std::string cause = fmt::format("no barrier that fences {} memory lies between",
                                    std::array{"global", "local", "image"}[static_cast<unsigned>(object.space)]);
    if (access.reach != Reach::none && other.reach() != Reach::none)
        cause = "the scope of one leaves the other out";
    else if (is_across_groups)
        cause = "nothing orders their groups";
    else if (sides[0].actor == sides[1].actor && object.space == Space::image)
        cause = "no fence with CLK_IMAGE_MEM_FENCE lies between";
    else if (sides[1].actor.starts_with("an asynchronous"))
        cause = "nothing has waited for the copy";
    else if (!conflict.was_write)
        cause = "no barrier lies between";
    if (!is_here_later)
        std::swap(sides[0], sides[1]);
    sides[0].act += " " + element;
    const std::string second = fmt::format("{} {} it", sides[1].actor, sides[1].act);
    sides[1].act += " " + element;
    Finding finding =
        finding_at(item, "data-race", fmt::format("{} {}, {}, and {}", sides[0].actor, sides[0].act, second, cause));
    finding.place = sides[0].place;
    if (here != there)
        finding.notes.insert(finding.notes.begin(), {sides[1].place, second + " here"});
    finding.race = std::move(sides);
    add(std::move(finding));
}

void Machine::report_outside(const WorkItem& item, std::uint32_t index, std::int64_t offset, std::uint64_t size,
                             bool is_write) {
    const auto message = [&] {
        const std::string act = fmt::format("{} {}", who(item), verb_for(is_write, Reach::none));
        if (index == 0) {
            return fmt::format("{} {} through a {} pointer", act, counted(size, "byte"),
                               offset >= 0 && offset < 1 << 16 ? "null" : "wild");
        }
        const Object& object = memory_[index];
        const std::uint64_t whole = index < program_.variables.size() ? program_.variables[index].size : object.size;
        const std::int64_t first_outside = offset < 0 ? offset : std::max(offset, static_cast<std::int64_t>(whole));
        return fmt::format("{} {}, {} of '{}', which has {}", act,
                           element_text(object.name, object.element_size, 0, first_outside),
                           offset < 0 ? "before the start" : "past the end", object.name,
                           counted(whole / object.element_size, "element"));
    };
    report(item, "out-of-bounds", message, {}, {Fault::Kind::overrun, index, index, item.position, item.position});
}

void Machine::report_misaligned(const WorkItem& item, std::uint32_t index, std::uint64_t offset,
                                std::uint64_t alignment) {
    const Object& object = memory_[index];
    if (offset % alignment != 0) {
        report(item, "misaligned-cast", [&] {
            return fmt::format("{} uses byte {} of '{}' through a type that needs a multiple of {}", who(item), offset,
                               object.name, alignment);
        });
    } else if (!item.is_astray && is_new("misaligned-cast", program_.place_of(item.position))) {
        // Many compilers align a variable more than they must.
        Finding finding = finding_at(item, "misaligned-cast",
                                     fmt::format("'{}' is aligned to {}, and is used through a type that needs {}",
                                                 object.name, counted(object.alignment, "byte"), alignment));
        finding.severity = Severity::warning;
        add(std::move(finding));
    }
}

void Machine::report_divergence(const WorkItem& waiting, const WorkItem& other) {
    if (std::ranges::none_of(items_, &WorkItem::is_astray)) {
        const bool has_finished = other.state == WorkItem::State::finished;
        std::vector<Note> notes;
        const bool is_at_same_call =
            !has_finished && other.position == waiting.position && other.calls == waiting.calls;
        if (!has_finished && !is_at_same_call) {
            const auto [mine, theirs] = std::ranges::mismatch(waiting.calls, other.calls);
            notes.push_back({program_.place_of(theirs != other.calls.end() ? *theirs : other.position),
                             who(other) + " waits here"});
        }
        const auto message = [&] {
            return fmt::format("{} waits at this {}, and {} {}", who(waiting), routine_at(waiting).name, who(other),
                               has_finished      ? "has finished"
                               : is_at_same_call ? "in another iteration of its loop"
                                                 : "at another call");
        };
        report(waiting, "divergent-barrier", message, notes,
               {Fault::Kind::divergence, 0, 0, waiting.position, waiting.position});
    }
    throw GroupEnded{Ending::abandoned};
}

void Machine::report_unwaited(Position copy) {
    if (std::ranges::none_of(items_, &WorkItem::is_astray)) {
        report({.position = copy}, "unwaited-copy", [&] {
            return fmt::format("group {} ends, and nothing has waited for this copy", geometry_.text_of(group_.id));
        });
    }
}

std::vector<Finding> Machine::findings(bool is_sampled) const {
    std::vector<Finding> findings;
    for (const auto& [finding, unset_object] : reported_) {
        // In another order, the other side of the race sets it.
        const bool is_excused = unset_object != 0 && (raced_objects_.contains(unset_object) ||
                                                      (is_sampled && memory_[unset_object].space == Space::global));
        if (!is_excused)
            findings.push_back(finding);
    }
    return findings;
}

} // namespace clport::simulator
