#include "engine/guess/attempt.hpp"

#include "formats/embedded/pieces.hpp"

namespace clport::guess {
namespace {

Guess without_macros(Guess guess) {
    std::erase_if(guess, [](const Assumption& each) { return each.kind == Assumed::macro; });
    return guess;
}

std::vector<std::shared_ptr<const Unit>> units_of(const Program& program, const Surroundings& around) {
    std::vector<std::shared_ptr<const Unit>> units;
    for (const std::string& piece : embedded::pieces_of(program))
        units.push_back(around.unit(piece));
    return units;
}

std::vector<const Unit*> with_holes(std::vector<const Unit*> units, const Walker& walker,
                                    const std::vector<std::shared_ptr<const Unit>>& pieces) {
    for (std::size_t index = 0; index < pieces.size(); ++index)
        std::ranges::replace(units, walker.pieces()[index].get(), pieces[index].get());
    return units;
}

} // namespace

std::string key_of(const Assumption& assumption) {
    return assumption.kind == Assumed::hole    ? hole_key(assumption.name)
           : assumption.kind == Assumed::macro ? assumption.name.substr(0, assumption.name.find('('))
                                               : assumption.name;
}

const Assumption* find_assumption(const Guess& guess, Assumed kind, const std::string& key) {
    const auto found =
        std::ranges::find_if(guess, [&](const Assumption& each) { return each.kind == kind && key_of(each) == key; });
    return found == guess.end() ? nullptr : &*found;
}

void assume(Guess& guess, const Assumption& assumption) {
    if (const Assumption* known = find_assumption(guess, assumption.kind, key_of(assumption)))
        guess[known - guess.data()] = assumption;
    else
        guess.push_back(assumption);
}

Program with_guess(Program stated, const Guess& guess) {
    Strings macros;
    for (const Assumption& each : guess) {
        if (each.kind == Assumed::prelude)
            add_once(stated.preludes, each.name);
        else if (each.kind == Assumed::include)
            add_once(stated.options.include, each.name);
        else if (each.kind == Assumed::ignored_include)
            add_once(stated.ignored_includes, each.name);
        else if (each.kind == Assumed::flag)
            stated.options.flags.insert(stated.options.flags.begin(), each.name);
        else if (each.kind == Assumed::hole)
            stated.holes.try_emplace(each.name, each.value);
        else
            macros.push_back("-D" + each.name + "=" + each.value);
    }
    stated.options.macros.insert(stated.options.macros.begin(), macros.begin(), macros.end());
    stated.assumptions = guess;
    return stated;
}

MacroValues macro_values(const Guess& guess) {
    MacroValues values;
    for (const Assumption& each : guess) {
        if (each.kind == Assumed::macro)
            values[key_of(each)] = each.value;
    }
    return values;
}

Reading::Reading(const Program& stated, const Guess& guess, const Surroundings& around)
    : walker(with_guess(stated, without_macros(guess)), around), walk(walker.walk(macro_values(guess))),
      pieces(units_of(with_guess(stated, guess), around)), uses(with_holes(walk.units, walker, pieces)) {}

} // namespace clport::guess
