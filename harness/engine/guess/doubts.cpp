#include "engine/guess/doubts.hpp"

#include "engine/compile.hpp"
#include "formats/embedded/kernel_heads.hpp"
#include "formats/embedded/pieces.hpp"
#include "model/json.hpp"
#include "protocol/line_ranges.hpp"

#include <fmt/format.h>

#include <map>
#include <memory>
#include <utility>

namespace clport::guess {
namespace {

constexpr std::string_view refusals = "syntax-error undeclared-name compile-error no-such-overload";
constexpr std::string_view limits = "local-memory-size constant-memory-size parameter-size work-group-size";
/// These follow values through a whole kernel, further than names show.
constexpr std::string_view flow_rules = "data-race out-of-bounds uninitialised";

/// No number changes these.
constexpr std::string_view feature_rules =
    "unguarded-feature missing-pragma double-literal double-macro double-promotion "
    "bare-inline address-space recursion inline-assembly vendor-builtin";

bool differs_only_in_numbers(const Program& rival, const Program& program) {
    return std::ranges::equal(
        rival.assumptions, program.assumptions, [](const Assumption& one, const Assumption& other) {
            return one.name == other.name && (one.value == other.value || one.value.find_first_of("{0123456789") == 0);
        });
}

bool is_value_guess(const Assumption& each) {
    return each.footing == Footing::guess && (each.kind == Assumed::macro || each.kind == Assumed::hole);
}

/// The guess that the code at `place` depends on; null if there is none.
const Assumption* guess_behind(const Place& place, const Guess& guess, const Reading& reading,
                               const Surroundings& around) {
    for (const std::string& key : reading.uses.sources_of(place)) {
        for (const Assumption& each : guess) {
            if (each.footing != Footing::guess)
                continue;
            const auto declares_it = [&](const Unit* unit) {
                const bool is_guessed = each.kind == Assumed::prelude ? unit == around.unit(each.name).get()
                                                                      : unit->file.starts_with(each.name + "/");
                return is_guessed && unit->file != place.file &&
                       std::ranges::any_of(unit->declarations, [&](const Declaration& one) {
                           return one.name == key && one.kind != Declaration::Kind::local;
                       });
            };
            if (is_value_guess(each) ? key_of(each) == key : std::ranges::any_of(reading.walk.units, declares_it))
                return &each;
        }
    }
    return nullptr;
}

std::string shown(const Assumption& assumption) {
    return assumption.kind == Assumed::macro || assumption.kind == Assumed::hole
               ? fmt::format("{} is {}", assumption.name, assumption.value.empty() ? "empty" : assumption.value)
               : fmt::format("the program is built with {}", fs::path(assumption.name).filename().string());
}

bool compiles(const LintAnswer& answer, const Place& place) {
    const auto file = answer.outline.skipped_lines.find(place.file);
    return file == answer.outline.skipped_lines.end() || !holds_line(file->second, place.line);
}

/// What a thread knows of the program that it checks on one target after another.
struct KnownProgram {
    std::string program;
    Surroundings around{{}};
    std::unique_ptr<Reading> reading;
};

const Assumption* guess_behind(const Finding& finding, const Program& program, KnownProgram& known) {
    if (const std::string key = join(embedded::pieces_of(program), "\n") + text_of(program.assumptions);
        std::exchange(known.program, key) != key)
        known.reading = std::make_unique<Reading>(program, Guess(), known.around);
    const Guess& guess = program.assumptions;
    const Assumption* found = guess_behind(finding.place, guess, *known.reading, known.around);
    for (const Note& note : finding.notes)
        found = found != nullptr ? found : guess_behind(note.place, guess, *known.reading, known.around);
    // Code that a guess leaves out may be what sets the variable, or what holds the barrier.
    const auto may_leave_out = [&](const Assumption& each) {
        return is_value_guess(each) && (each.kind == Assumed::hole || finding.rule == "uninitialised" ||
                                        known.reading->uses.is_tested(key_of(each)));
    };
    const auto any = std::ranges::find_if(guess, may_leave_out);
    return found == nullptr && is_among(finding.rule, flow_rules) && any != guess.end() ? &*any : found;
}

} // namespace

std::string record_advice(const fs::path& file) {
    const embedded::Language* language = embedded::host_language(file);
    const bool is_script = language != nullptr && language->name == "Python";
    return "clport record -- " + (is_script ? "python3 " + shell_quote(relative_name(file)) : "YOUR-APPLICATION");
}

std::optional<Finding> lack_of(const Outcome& outcome, Search& search) {
    using Kind = ProbeError::Kind;
    const Reading& reading = search.read(outcome.guess);
    const bool is_cut_off =
        !search.stated().string.empty() && !embedded::is_balanced(reading.walker.pieces().back()->text.text);
    const bool has_holes = std::ranges::count(outcome.guess, Assumed::hole, &Assumption::kind) > 0;
    const auto is_doubtful = [&](const ProbeError& error) {
        return has_holes || error.kind != Kind::other || error.places.empty() ||
               contains(error.message, "redefinition") || std::ranges::any_of(error.places, [&](const Place& place) {
                   return guess_behind(place, outcome.guess, reading, search.surroundings()) != nullptr;
               });
    };
    const auto first = std::ranges::find_if(outcome.errors, is_doubtful);
    // A name that some piece declares shows only that the join was misread.
    const bool is_misjoined = std::ranges::any_of(outcome.errors, [&](const ProbeError& error) {
        return std::ranges::count(outcome.guess, Assumed::prelude, &Assumption::kind) > 0 &&
               (contains(error.message, "redefinition") ||
                (error.kind == Kind::undeclared_name && !search.surroundings().providers_of(error.name).empty()));
    });
    // The analyzer's own finding says more of a missing header.
    if (first == outcome.errors.end() ||
        (footing_of(outcome.guess) == Footing::shown && !is_cut_off && !is_misjoined) ||
        (!has_holes && std::ranges::count(outcome.errors, Kind::missing_header, &ProbeError::kind) > 0))
        return std::nullopt;
    const std::string& file = search.stated().sources.back();
    return Finding{.rule = "needs-configuration",
                   .place = first->places.empty() ? Place{file} : first->places.back(),
                   .message = is_cut_off ? "the string is not a whole program: " + first->message
                                         : "no guess at how the program is built makes it parse: " + first->message,
                   .hint = fmt::format("state it in clport.toml, or run `{}`", record_advice(file))};
}

std::vector<Program> rivals_of(const Guess& guess, Search& search) {
    if (footing_of(guess) != Footing::guess)
        return {};
    Reading& reading = search.read(guess);
    const std::vector<std::map<std::string, std::string>> changes{
        {{"8", "1024"},
         {"{1}", "{" + join(Strings(256, "1"), ",") + "}"},
         {"256", "4096"},
         {"256u", "4096u"},
         {"4", "16"},
         {"0.5f", "1000.0f"},
         {"0.5", "1000.0"},
         {"8u", "1024u"},
         {"8ul", "1024ul"}},
        {{"8", "1"}, {"256", "2"}, {"256u", "2u"}, {"4", "2"}, {"1", "0"}, {"8u", "1u"}, {"8ul", "1ul"}},
        {{"float", "int"}, {"int", "float"}, {"uint", "ulong"}, {"float4", "int4"}, {"float2", "int2"}},
        {{"float", "double"}, {"int", "char"}, {"uint", "uchar"}}};
    std::vector<Program> rivals;
    const auto add = [&](const Guess& rival) {
        if (text_of(rival) != text_of(guess))
            rivals.push_back(with_guess(search.stated(), rival));
    };
    for (const auto& change : changes) {
        Guess rival = guess;
        for (Assumption& each : rival) {
            const auto other = change.find(each.value);
            if (!is_value_guess(each) || other == change.end())
                continue;
            const std::string old = std::exchange(each.value, other->second);
            if (reading.uses.is_tested(key_of(each)) &&
                reading.walker.walk(macro_values(rival)).errors.size() > reading.walk.errors.size())
                each.value = old;
        }
        add(rival);
    }
    Guess rival = guess;
    for (Assumption& each : rival) {
        const auto other = search.other_preludes().find(each.name);
        if (each.kind == Assumed::prelude && each.footing == Footing::guess && other != search.other_preludes().end())
            each.name = other->second;
    }
    add(rival);
    return rivals;
}

void weigh_findings(LintAnswer& answer, const Program& program, const Target& target, Workbench& bench) {
    std::vector<Finding>& findings = answer.findings;
    for (const Assumption& each : program.assumptions) {
        // A runtime's own headers are not the user's to mend.
        const auto is_runtimes = [&](const Finding& finding) {
            return finding.place.file.starts_with(each.name + "/") &&
                   !is_among(finding.rule, "needs-configuration unguarded-feature");
        };
        if (each.kind == Assumed::include && !each.value.empty())
            std::erase_if(findings, is_runtimes);
    }
    if (program.lack) {
        std::erase_if(findings, [&](const Finding& finding) {
            return finding.rule == program.lack->rule || is_among(finding.rule, refusals) ||
                   (finding.place.file == program.lack->place.file && finding.place.line == program.lack->place.line);
        });
    }
    std::map<const Program*, LintAnswer> rivals;
    const auto holds_under = [&](const Program& rival, const Finding& finding) {
        if (is_among(finding.rule, feature_rules) && differs_only_in_numbers(rival, program))
            return true;
        if (!rivals.contains(&rival))
            rivals[&rival] = bench.analyze("lint", compile_for(rival, target));
        const LintAnswer& other = rivals[&rival];
        const auto is_same = [&](const Finding& each) {
            return each.rule == finding.rule && each.place == finding.place;
        };
        const auto is_refusal = [](const Finding& each) {
            return is_among(each.rule, refusals) || each.rule == "needs-configuration";
        };
        const bool is_plausible = other.unchecked.empty() && std::ranges::count_if(other.findings, is_refusal) <=
                                                                 std::ranges::count_if(findings, is_refusal);
        // An index and a size that were both made up prove nothing unless other values bear them out.
        if (!is_plausible)
            return finding.rule != "out-of-bounds" || &rival != &program.rivals.front();
        return !compiles(other, finding.place) || std::ranges::any_of(other.findings, is_same);
    };
    std::vector<Finding> kept;
    for (Finding finding : findings) {
        const bool is_weighed = footing_of(program.assumptions) == Footing::guess &&
                                finding.rule != "needs-configuration" &&
                                (finding.severity != Severity::advice || bench.settings().advice);
        const Assumption* cause = is_weighed ? guess_behind(finding, program, bench.kept<KnownProgram>()) : nullptr;
        if (cause != nullptr && (program.lack || is_among(finding.rule, limits) || is_among(finding.rule, refusals)))
            continue;
        if ((cause != nullptr || (is_weighed && is_among(finding.rule, flow_rules))) &&
            !std::ranges::all_of(program.rivals, [&](const Program& rival) { return holds_under(rival, finding); }))
            continue;
        if (cause != nullptr) {
            finding.severity = std::max(finding.severity, Severity::warning);
            finding.fix.clear();
            finding.further.clear();
            finding.notes.push_back(
                {cause->place.line > 0 ? cause->place : finding.place, "found under the guess that " + shown(*cause)});
        }
        kept.push_back(std::move(finding));
    }
    findings = std::move(kept);
    if (program.lack)
        findings.push_back(*program.lack);
}

std::string guessed_reason(const Program& program, Footing doubt) {
    const auto guessed =
        std::ranges::find_if(program.assumptions, [&](const Assumption& each) { return each.footing >= doubt; });
    if (guessed != program.assumptions.end())
        return fmt::format("it is only a guess that {}; `clport init` writes the guesses down for you to correct",
                           shown(*guessed));
    return program.lack ? "the program needs configuration" : "";
}

} // namespace clport::guess
