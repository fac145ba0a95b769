#pragma once

// How a program uses its names and holes, and which depend on which.

#include "engine/guess/reading/unit.hpp"

#include <map>
#include <set>
#include <tuple>

namespace clport::guess {

/// What a name or a hole must stand for. Where its uses disagree, the first of these counts.
enum class Role {
    type,
    list,
    function,
    vector,
    array,
    name,
    stem,
    sign,
    width,
    real,
    dividend,
    count,
    nothing,
    suffix,
    unused
};

/// A hole is known by this key, and a name by itself.
std::string hole_key(std::string_view name);

class Uses {
public:
    /// They must outlive it, and have their holes.
    explicit Uses(std::vector<const Unit*> units);

    Role role_of(const std::string& key, int depth = 0) const;
    /// Of its first call.
    std::size_t argument_count(const std::string& name) const;

    bool is_tested(const std::string& key) const;
    std::set<std::string> tested_names() const;
    /// Whether it is used outside the conditions of directives.
    bool is_in_code(const std::string& key) const;
    bool is_declared(std::string_view name) const { return declared_.contains(name); }
    /// Its first use.
    Place place_of(const std::string& key) const;

    /// The keys of the clause at `place`, and then of those that declare or assign them, and so on: the nearest first.
    Strings sources_of(const Place& place) const;

private:
    struct Use {
        const Unit* unit;
        const Clause* clause;
        std::size_t word;
    };
    /// A key, with its unit and function where it is a local's.
    using Scoped = std::tuple<std::string, const Unit*, int>;

    const std::vector<Use>& uses_of(const std::string& key) const;
    Role role_at(const Use& use, const std::string& key, int depth) const;
    Scoped scoped(const std::string& key, const Unit& unit, const Clause& clause) const;

    std::vector<const Unit*> units_;
    std::map<std::string, std::vector<Use>> uses_;
    std::set<std::string_view> declared_;
    std::set<Scoped> locals_;
    std::map<Scoped, std::vector<Use>> writers_;
};

/// Plausible values for a role, the likeliest first.
Strings values_for(Role role, const std::string& name, bool is_hole);

} // namespace clport::guess
