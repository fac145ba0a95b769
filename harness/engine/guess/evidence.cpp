#include "engine/guess/evidence.hpp"

#include "engine/guess/reading/switches.hpp"
#include "formats/embedded/holes.hpp"
#include "formats/embedded/host/host_file.hpp"
#include "formats/embedded/pieces.hpp"

#include <memory>
#include <tuple>

namespace clport::guess {
namespace {

using embedded::HoleKind;

std::string phrase_for_role(Role role) {
    switch (role) {
    case Role::type:
        return "used as a type";
    case Role::list:
        return "used as a list";
    case Role::function:
        return "called";
    case Role::name:
    case Role::stem:
    case Role::suffix:
        return "used in a name";
    case Role::sign:
        return "used as an operator";
    case Role::nothing:
        return "used where nothing is needed";
    case Role::unused:
        return "tested";
    default:
        return "used as a number";
    }
}

/// What the host's way of formatting adds to the role.
Strings formatted_values(HoleKind kind, Role role, const std::string& name, bool is_hole) {
    Strings values = values_for(role, name, is_hole);
    if (kind == HoleKind::real && (role == Role::count || role == Role::dividend))
        values = {"0.5f", "8"};
    if (kind == HoleKind::integer && role != Role::dividend && role != Role::real && role != Role::width &&
        role != Role::suffix)
        values = {"8", "4", "1"};
    return values;
}

/// The value of a macro that the host makes at run time, with each hole filled in each way.
Strings filled_values(const embedded::HostMacro& macro, Role role) {
    const std::vector<embedded::Hole> holes = embedded::holes_in(macro.value);
    Strings fillings = macro.choices;
    // That is where a variable starts.
    std::erase(fillings, "0");
    const std::string_view after = std::string_view(macro.value).substr(holes[0].end);
    if (holes[0].begin == 0 && after.empty())
        append(fillings, formatted_values(holes[0].kind, role, macro.name, false));
    else
        append(fillings, role == Role::type       ? Strings{"float", "4"}
                         : role == Role::dividend ? Strings{"256", "8"}
                                                  : Strings{"8", "0.5f"});
    Strings values;
    for (const std::string& filling : fillings) {
        std::string value = macro.value;
        for (auto hole = holes.rbegin(); hole != holes.rend(); ++hole) {
            const bool has_suffix = macro.value.compare(hole->end, 1, "f") == 0;
            value.replace(hole->begin, hole->end - hole->begin, !hole->is_value() ? "" : has_suffix ? "0.5" : filling);
        }
        add_once(values, value);
    }
    return values;
}

} // namespace

bool is_constant(const embedded::HostMacro& macro) {
    return macro.value.find(embedded::hole_start) == std::string::npos;
}

Assumption as_passed(const embedded::HostMacro& macro, Footing footing) {
    return {Assumed::macro, macro.name + macro.parameters, macro.value, footing, "set by the host", macro.place};
}

Evidence::Evidence(const Program& program, const Surroundings& around) : around_(around) {
    const fs::path file = program.sources.back();
    const std::string piece = embedded::pieces_of(program).back();
    const std::shared_ptr<const Unit> unit = around.unit(piece);
    Strings names;
    if (program.string.empty())
        names = {file.filename(), file.stem()};
    for (const Declaration& declaration : unit->declarations) {
        if (declaration.kind == Declaration::Kind::function)
            names.emplace_back(declaration.name);
    }
    end_ = {file, unit->text.origins.empty() ? 0 : unit->text.origins.back().line};
    for (const embedded::HostHints& hints : around.hints()) {
        if (hints.macros.empty() && hints.flags.empty())
            continue;
        const auto is_word = [&](const std::string& name) { return hints.words.contains(name); };
        // A file with programs of its own names their kernels, which may be called the same.
        const bool is_related = hints.file == end_.file || (program.string.empty() && is_word(file.filename())) ||
                                (hints.program_count == 0 && std::ranges::any_of(names, is_word));
        // A file with several programs may build each in its own way.
        for (const auto& [flag, place] : is_related ? hints.flags : decltype(hints.flags)()) {
            if (hints.program_count <= 1 && std::ranges::none_of(flags_, [&, &flag = flag](const Assumption& each) {
                    return each.name.starts_with(flag.substr(0, flag.find('=')));
                }))
                flags_.push_back({Assumed::flag, flag, "", Footing::shown, "set by the host", place});
        }
        if (is_related && !hints.macros.empty())
            related_.insert(&hints);
    }
    for (const Join& join : around.joins()) {
        if (contains(join.pieces, piece))
            joins_.push_back(&join);
    }
    std::ranges::stable_sort(joins_, {},
                             [](const Join* join) { return std::pair(!join->is_sum, join->pieces.size()); });
}

const std::vector<SeenMacro>& Evidence::macros_named(const std::string& name) const {
    const auto [known, is_new] = macros_.try_emplace(name);
    if (!is_new)
        return known->second;
    std::multimap<std::tuple<int, std::size_t, int>, SeenMacro> ranked;
    for (const auto& [hints, macro] : around_.settings_of(name)) {
        const SeenMacro seen{macro, related_.contains(hints), embedded::is_build_file(hints->file)};
        const bool is_own = hints->file == end_.file;
        const int rank = is_own ? 0 : seen.is_in_build_file ? 3 : seen.is_related ? 1 : 2;
        const std::size_t steps = steps_between(fs::path(end_.file).parent_path(), fs::path(hints->file).parent_path());
        // In one file, a program's options mostly follow it.
        const int ahead = is_own ? macro->place.line - end_.line : 0;
        ranked.emplace(std::tuple(rank, steps, ahead >= 0 ? ahead : 1'000'000 - ahead), seen);
    }
    for (const auto& [rank, seen] : ranked)
        known->second.push_back(seen);
    return known->second;
}

bool Evidence::passes_options_besides(int group) const {
    const auto is_other = [&](const embedded::HostMacro& macro) {
        return macro.group > 0 && macro.group != group && !macro.is_line && macros_named(macro.name)[0].macro == &macro;
    };
    return std::ranges::any_of(related_, [&](const embedded::HostHints* hints) {
        return !embedded::is_build_file(hints->file) && std::ranges::any_of(hints->macros, is_other);
    });
}

Place Evidence::place_that_drops_includes() const {
    for (const embedded::HostHints& hints : around_.hints()) {
        if (!hints.drops_includes.file.empty())
            return hints.drops_includes;
    }
    return {};
}

bool Evidence::is_named(const std::string& name) const {
    return std::ranges::any_of(around_.hints(),
                               [&](const embedded::HostHints& hints) { return hints.words.contains(name); });
}

std::vector<Assumption> Evidence::macro_candidates(const std::string& name, const Uses& uses) const {
    const Role role = uses.role_of(name);
    std::string own = name;
    if (role == Role::function) {
        Strings parameters;
        for (std::size_t index = 0; index < std::min<std::size_t>(uses.argument_count(name), 26); ++index)
            parameters.emplace_back(1, static_cast<char>('a' + index));
        own += "(" + join(parameters, ",") + ")";
    }
    std::vector<Assumption> candidates;
    const auto add = [&](Assumption candidate) {
        const auto is_same = [&](const Assumption& known) { return known.value == candidate.value; };
        if (std::ranges::none_of(candidates, is_same) && !contains(candidate.value, "\n"))
            candidates.push_back(std::move(candidate));
    };
    const std::vector<SeenMacro>& all = macros_named(name);
    for (const SeenMacro& seen : all) {
        const embedded::HostMacro& macro = *seen.macro;
        // A constant is beside the point where the same host also computes the value, or other programs get others.
        const auto casts_doubt = [&](const SeenMacro& other) {
            return seen.is_related
                       ? other.is_related && !is_constant(*other.macro)
                       : other.is_related || !is_constant(*other.macro) ||
                             (other.macro->value != macro.value && other.macro->place.file != macro.place.file);
        };
        if (is_constant(macro)) {
            add(as_passed(macro, std::ranges::any_of(all, casts_doubt) ? Footing::guess : Footing::shown));
            continue;
        }
        for (const std::string& value : filled_values(macro, role)) {
            const bool is_made_up =
                macro.parameters.empty() && role == Role::function && !contains(macro.choices, value);
            add({Assumed::macro, is_made_up ? own : name + macro.parameters, value, Footing::guess, "made at run time",
                 macro.place});
        }
    }
    for (const std::string& value : values_for(role, name, false))
        add({Assumed::macro, own, value, Footing::guess, phrase_for_role(role), uses.place_of(name)});
    return candidates;
}

std::vector<Assumption> Evidence::hole_candidates(const embedded::Hole& hole, const Unit& unit,
                                                  const Uses& uses) const {
    const Place place = unit.place_of(std::string_view(unit.text.text).substr(hole.begin));
    if (!hole.is_value()) {
        const bool is_rare =
            hole.kind == HoleKind::rare_branch || (names_precision(hole.name) && !hole.name.starts_with("ifndef"));
        return {{Assumed::hole, hole.name, is_rare ? "0" : "1", Footing::guess, "decided at run time", place},
                {Assumed::hole, hole.name, is_rare ? "1" : "0", Footing::guess, "decided at run time", place}};
    }
    const Role role = uses.role_of(hole_key(hole.name));
    std::vector<Assumption> candidates;
    const std::shared_ptr<const embedded::HostFile> host = embedded::read_host_file(unit.file);
    if (const auto choices = host->choices.find(hole.name);
        choices != host->choices.end() && choices->second.size() <= 4) {
        for (const std::string& value : choices->second) {
            const bool is_number = !value.empty() && std::isdigit(static_cast<unsigned char>(value[0])) != 0;
            // A variable's first number is mostly where a count starts.
            if (!is_number && (role != Role::type || is_type_word(value)) && role != Role::count &&
                role != Role::dividend && candidates.size() < 2)
                candidates.push_back(
                    {Assumed::hole, hole.name, value, Footing::guess, "one of the host's choices", place});
        }
    }
    for (const std::string& value : formatted_values(hole.kind, role, hole.name, true))
        candidates.push_back({Assumed::hole, hole.name, value, Footing::guess, phrase_for_role(role), place});
    return candidates;
}

} // namespace clport::guess
