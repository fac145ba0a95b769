#include "engine/guess/search.hpp"

#include "engine/compile.hpp"
#include "engine/guess/lint_answers.hpp"
#include "model/json.hpp"

#include <fmt/format.h>

#include <optional>

namespace clport::guess {
namespace {

Strings undeclared_names(const std::vector<ProbeError>& errors) {
    Strings names;
    for (const ProbeError& error : errors) {
        if (error.kind == ProbeError::Kind::undeclared_name)
            add_once(names, error.name);
    }
    return names;
}

bool is_in_capitals(std::string_view name) {
    return std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
}

} // namespace

std::string text_of(const Guess& guess) {
    std::string text;
    for (const Assumption& each : guess)
        text += fmt::format("{} {}={}\n", name_of(each.kind), each.name, each.value);
    return text;
}

Search::Search(const Program& stated, const Surroundings& around, Workbench& bench)
    : stated_(stated), around_(around), bench_(bench), evidence_(stated, around) {
    const Target& chosen = chosen_target(bench);
    target_.declarations = chosen.declarations;
    target_.defines = chosen.defines;
}

Reading& Search::read(const Guess& guess) {
    if (std::string key = text_of(guess); !reading_ || key != reading_key_) {
        reading_ = std::make_unique<Reading>(stated_, guess, around_);
        reading_key_ = std::move(key);
    }
    return *reading_;
}

std::vector<ProbeError> Search::errors_under(const Guess& guess) {
    const std::string key = text_of(guess);
    if (!probed_.contains(key))
        probed_[key] =
            bench_.analyze("probe", compile_for(with_guess(stated_, guess), target_)).get<ProbeAnswer>().errors;
    has_seen_error_ |= std::ranges::count(probed_[key], ErrorKind::error_directive, &ProbeError::kind) > 0;
    return probed_[key];
}

bool Search::is_stated(const std::string& macro) const {
    return std::ranges::any_of(stated_.options.macros,
                               [&](const std::string& option) { return option_macro_name(option) == macro; });
}

bool Search::add_folders(Guess& guess, const Strings& headers) {
    const std::size_t known = guess.size();
    for (const std::string& header : headers) {
        const Strings folders = around_.folders_with(header, stated_.sources.back());
        if (!folders.empty()) {
            assume(guess, {Assumed::include, folders[0], "", folders.size() == 1 ? Footing::shown : Footing::guess,
                           "holds " + header});
        } else if (const std::string folder = runtime_folder_with(header); !folder.empty()) {
            assume(guess, {Assumed::include, folder, "PyOpenCL", Footing::shown, "PyOpenCL supplies " + header});
        } else if (const Place place = evidence_.place_that_drops_includes(); !place.file.empty()) {
            assume(guess, {Assumed::ignored_include, header, "", Footing::shown, "taken out by the host", place});
        }
    }
    return guess.size() > known;
}

void Search::complete(Guess& guess) {
    for (int round = 0; round < most_rounds; ++round) {
        const Reading& reading = read(guess);
        const std::size_t known = guess.size();
        for (const auto& piece : reading.pieces) {
            for (const embedded::Hole& hole : embedded::holes_in(piece->text.text)) {
                const bool is_open = hole.is_value() || (hole.kind != embedded::HoleKind::file && !hole.name.empty());
                if (is_open && !stated_.holes.contains(hole.name) &&
                    !find_assumption(guess, Assumed::hole, hole_key(hole.name)))
                    guess.push_back(evidence_.hole_candidates(hole, *piece, reading.uses).front());
            }
        }
        if (!add_folders(guess, reading.walk.missing_headers) && guess.size() == known)
            break;
    }
    if (Reading& reading = read(guess); !reading.walk.errors.empty() && reading.walk.missing_headers.empty() &&
                                        (!reading.walk.has_computed_include || has_seen_error_)) {
        const MacroValues values = switches(reading, guess).avoid_errors(macro_values(guess));
        guess = with_values(guess, values, reading.uses, Footing::guess, "needed to pass an #error, and tested");
    }
}

Guess Search::first_guess() {
    Guess guess;
    add_joined(guess);
    for (const Assumption& flag : evidence_.flags()) {
        if (!flag.name.starts_with("-cl-std") || named_language(stated_.options).empty())
            guess.push_back(flag);
    }
    // Options that a host passes with no choice belong to the program, even where it has defaults for them.
    const auto is_related = [](const SeenMacro& seen) { return seen.is_related && !seen.is_in_build_file; };
    for (const std::string& name :
         evidence_.has_related_macros() ? read({}).uses.tested_names() : std::set<std::string>()) {
        const std::vector<SeenMacro>& all = evidence_.macros_named(name);
        if (std::ranges::count_if(all, is_related) != 1 || !is_related(all[0]))
            continue;
        const embedded::HostMacro& macro = *all[0].macro;
        if (is_constant(macro) && !macro.is_conditional && !macro.is_line && !is_stated(name) &&
            !evidence_.passes_options_besides(macro.group))
            guess.push_back(as_passed(macro, Footing::shown));
    }
    complete(guess);
    return guess;
}

Switches Search::switches(Reading& reading, const Guess& guess) {
    return {reading.walker, reading.uses, [this, &reading, guess](const std::string& name) {
                Strings values;
                for (const Assumption& each :
                     is_stated(name) ? Guess() : evidence_.macro_candidates(name, reading.uses)) {
                    // An #if cannot take a float, and any number will do for a name that is only tested.
                    if (values.empty() || (!contains(each.value, ".") && !each.value.empty() && values.size() < 4))
                        values.push_back(each.value);
                }
                return values;
            }};
}

Guess Search::with_values(Guess guess, const MacroValues& values, const Uses& uses, Footing footing,
                          const std::string& reason) {
    const MacroValues before = macro_values(guess);
    std::erase_if(
        guess, [&](const Assumption& each) { return each.kind == Assumed::macro && !values.contains(key_of(each)); });
    for (const auto& [name, value] : values) {
        if (const auto old = before.find(name); old != before.end() && old->second == value)
            continue;
        const Guess candidates = evidence_.macro_candidates(name, uses);
        const auto seen = std::ranges::find(candidates, value, &Assumption::value);
        if (seen != candidates.end() && seen->footing == Footing::shown)
            assume(guess, *seen);
        else
            assume(guess, {Assumed::macro, candidates[0].name, value, uses.is_in_code(name) ? Footing::guess : footing,
                           reason, uses.place_of(name)});
    }
    return guess;
}

std::optional<Guess> Search::reaching(Spot spot, const Guess& guess, Reading& reading, Footing footing) {
    const std::optional<MacroValues> values = switches(reading, guess).reach(spot, macro_values(guess));
    if (!values)
        return std::nullopt;
    return with_values(guess, *values, reading.uses, footing,
                       footing == Footing::switch_on ? "switches a kernel on, and is tested"
                                                     : "needed for a declaration, and tested");
}

bool Search::switch_on_declaration(Guess& guess, const std::string& name) {
    Reading& reading = read(guess);
    std::vector<Spot> spots;
    for (const Unit* unit : reading.walk.units) {
        for (const Declaration& declaration : unit->declarations) {
            if (declaration.name == name && declaration.kind != Declaration::Kind::local)
                add_once(spots, {unit, declaration.branch});
        }
    }
    if (std::ranges::any_of(spots, [&](Spot spot) { return reading.walk.taken.contains(spot); }))
        return false;
    // Of the ways that the host shows, or else of all, the first that asks for no doubles or halves.
    std::optional<std::pair<std::pair<Footing, bool>, Guess>> best;
    for (const Spot spot : spots) {
        const std::optional<Guess> way = reaching(spot, guess, reading, Footing::guess);
        if (!way)
            continue;
        Guess added = *way;
        std::erase_if(
            added, [&](const Assumption& each) { return find_assumption(guess, each.kind, key_of(each)) != nullptr; });
        const std::pair cost(footing_of(added), names_precision(text_of(added)));
        if (!best || cost < best->first)
            best = {cost, *way};
    }
    if (best)
        guess = best->second;
    return best.has_value();
}

void Search::allow_only(const LintAnswer& survey) {
    if (survey.missing_headers.empty())
        missing_macros_ = survey.missing_macros;
}

bool Search::may_make_up(const std::string& name, const Reading& reading) const {
    const auto declares_it = [&](const Unit* unit) {
        return std::ranges::any_of(unit->declarations, [&](const Declaration& each) {
            return each.name == name && each.kind != Declaration::Kind::local &&
                   reading.walk.taken.contains({unit, each.branch});
        });
    };
    if (is_stated(name) || std::ranges::any_of(reading.walk.units, declares_it))
        return false;
    if (!evidence_.macros_named(name).empty())
        return true;
    const bool is_open = std::ranges::any_of(reading.pieces, [](const auto& piece) {
        return std::ranges::any_of(embedded::holes_in(piece->text.text), &embedded::Hole::is_value);
    });
    const Role role = reading.uses.role_of(name);
    if (reading.uses.is_declared(name) && !is_in_capitals(name))
        return false;
    if (evidence_.is_named(name) && name.size() > 1)
        return true;
    if (missing_macros_ && first_names_ && contains(*first_names_, name))
        return contains(*missing_macros_, name);
    return is_in_capitals(name) || (is_open && role != Role::function) || reading.uses.is_tested(name) ||
           (role == Role::type && !name.starts_with("int") && !name.starts_with("uint"));
}

bool Search::supply_names(Guess& guess, const std::vector<ProbeError>& errors) {
    const std::string before = text_of(guess);
    Strings names = undeclared_names(errors);
    if (!first_names_)
        first_names_ = names;
    std::erase_if(names,
                  [&](const std::string& name) { return find_assumption(guess, Assumed::macro, name) != nullptr; });
    const auto is_passed = [&](const std::string& name) {
        const std::vector<SeenMacro>& seen = evidence_.macros_named(name);
        return !seen.empty() && seen[0].is_related && !seen[0].macro->is_line;
    };
    std::erase_if(names,
                  [&](const std::string& name) { return !is_passed(name) && switch_on_declaration(guess, name); });
    Strings unpassed = names;
    std::erase_if(unpassed, is_passed);
    if (std::ranges::any_of(errors, [](const ProbeError& error) {
            return contains(error.message, "half") || contains(error.message, "cl_khr_fp16");
        }))
        unpassed.emplace_back("cl_khr_fp16");
    if (add_providers(guess, unpassed))
        return true;
    const Reading& reading = read(guess);
    for (const std::string& name : names) {
        if (may_make_up(name, reading))
            assume(guess, evidence_.macro_candidates(name, reading.uses).front());
    }
    // A macro that is missing can also derail the parser, or be pasted into another name.
    for (const ProbeError& error : text_of(guess) == before ? errors : std::vector<ProbeError>()) {
        if (error.places.empty() || (error.kind == ErrorKind::other && !contains(error.message, "preprocessor")))
            continue;
        for (const std::string& key : reading.uses.sources_of(error.places.back())) {
            const bool is_wanted =
                !evidence_.macros_named(key).empty() || (missing_macros_ && contains(*missing_macros_, key));
            if (is_wanted && !reading.uses.is_declared(key) && !is_stated(key) && reading.uses.is_in_code(key) &&
                !find_assumption(guess, Assumed::macro, key))
                assume(guess, evidence_.macro_candidates(key, reading.uses).front());
        }
        if (&error - errors.data() > static_cast<std::ptrdiff_t>(most_blamed_errors))
            break;
    }
    return text_of(guess) != before;
}

Guess Search::with_stand_ins(const Outcome& outcome) {
    Guess guess = outcome.guess;
    const Uses& uses = read(guess).uses;
    for (const std::string& name : undeclared_names(outcome.errors)) {
        if (!uses.is_declared(name) && !is_stated(name) && !find_assumption(guess, Assumed::macro, name) &&
            (is_in_capitals(name) || uses.role_of(name) == Role::type))
            assume(guess, evidence_.macro_candidates(name, uses).front());
    }
    return guess;
}

} // namespace clport::guess
