#include "output/assumed.hpp"

#include "output/gaps.hpp"

#include <fmt/format.h>

#include <set>

namespace clport {
namespace {

std::string assumption_in_brief(const Assumption& each) {
    switch (each.kind) {
    case Assumed::prelude:
        return "the prelude " + each.name;
    case Assumed::include:
        return each.value.empty() ? "-I" + each.name : each.value + "'s headers";
    case Assumed::ignored_include:
        return "no #include of " + each.name;
    case Assumed::flag:
        return each.name;
    case Assumed::hole:
        return fmt::format("{{{}}} as {}", each.name, each.value.empty() ? "nothing" : each.value);
    case Assumed::macro:
        break;
    }
    return fmt::format("-D{}={}", each.name, each.value);
}

} // namespace

std::string assumed_in_brief(const Results& results) {
    constexpr std::size_t most_shown = 4;
    std::set<std::string_view> programs;
    std::set<std::string> seen;
    Strings shown;
    Strings guessed;
    for (const Check& check : results.checks) {
        if (check.assumptions.empty() || !programs.insert(check.group).second)
            continue;
        for (const Assumption& each : check.assumptions) {
            if (std::string text = assumption_in_brief(each); seen.insert(text).second)
                (each.footing == Footing::shown ? shown : guessed).push_back(std::move(text));
        }
    }
    if (programs.empty())
        return "";
    Strings parts;
    if (!shown.empty())
        parts.push_back(some_of(shown, most_shown) + ", as the project shows");
    if (!guessed.empty())
        parts.push_back(some_of(guessed, most_shown) + ", as a guess");
    return fmt::format("{}; in {}. 'clport init' writes it all down", join(parts, "; "),
                       counted(programs.size(), "program"));
}

} // namespace clport
