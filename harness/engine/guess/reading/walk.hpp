#pragma once

// Follows a program's directives with no compiler, which is quick enough to try thousands of macros' values.

#include "engine/guess/reading/condition.hpp"
#include "engine/guess/surroundings.hpp"

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>

namespace clport::guess {

/// By name, the bodies of macros from outside the source.
using MacroValues = std::map<std::string, std::string>;

/// A stretch of a unit: that under one #if, #elif or #else, or that under none.
struct Spot {
    const Unit* unit = nullptr;
    int branch = no_branch;

    auto operator<=>(const Spot&) const = default;
};

struct Definition {
    std::span<const Token> body;
    /// Its unit is null for a macro from outside the source.
    Spot spot;
};

struct Walk {
    /// Each once, in the order in which they are entered.
    std::vector<const Unit*> units;
    std::set<Spot> taken;
    /// Where an #error was met.
    std::vector<Spot> errors;
    Strings missing_headers;
    /// A macro names a header, which was not followed.
    bool has_computed_include = false;
    std::unordered_map<std::string_view, Definition> macros;
};

class Walker {
public:
    /// Of the program's pieces, include folders, holes and macros, as `cl3.0-max` compiles it.
    Walker(const Program& program, const Surroundings& around);

    /// The result points into the walker. With `stop`, it ends before the #if that begins that branch's chain.
    Walk walk(const MacroValues& values, std::optional<Spot> stop = {});

    /// The tokens of a macro's value, which last as long as the walker.
    std::span<const Token> tokens_of(const std::string& value);

    /// With their holes filled.
    const std::vector<std::shared_ptr<const Unit>>& pieces() const { return pieces_; }

private:
    bool enter(const Unit& unit, Walk& walk, std::optional<Spot> stop, int depth);
    const Unit* header(const Unit& from, const Directive& include, Walk& walk);

    const Surroundings& around_;
    std::vector<std::shared_ptr<const Unit>> pieces_;
    Strings folders_;
    Strings ignored_;
    MacroValues stated_;
    std::map<const Directive*, std::shared_ptr<const Unit>> headers_;
    std::map<std::string, Tokens> values_;
};

/// Where the bodies of the unit's kernels begin. A kernel may be spelled through a macro of one of `all`.
std::vector<Spot> kernel_spots(const Unit& unit, const std::vector<const Unit*>& all);

/// The target with every feature, on which guesses are tried.
const Target& widest_target();

} // namespace clport::guess
