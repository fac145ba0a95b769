#include "engine/guess/reading/switches.hpp"

#include <array>
#include <set>
#include <span>

namespace clport::guess {
namespace {

constexpr std::size_t most_ways = 12;
constexpr std::size_t most_evaluations = 20'000;
constexpr int most_steps = 24;

/// The branches around a spot, the innermost first.
std::vector<Spot> path_to(Spot spot) {
    std::vector<Spot> path;
    for (; spot.branch != no_branch; spot.branch = spot.unit->directives[spot.branch].parent)
        path.push_back(spot);
    return path;
}

bool chain_takes(Spot spot, const MacroFinder& find) {
    bool is_taken = holds(spot.unit->directives[spot.branch], find);
    for (int at = spot.unit->directives[spot.branch].previous; at != no_branch; at = spot.unit->directives[at].previous)
        is_taken = !holds(spot.unit->directives[at], find) && is_taken;
    return is_taken;
}

/// As under `#ifndef NAME`, where the source gives way to a -D.
bool is_default(std::string_view name, Spot spot) {
    const auto tests_it = [&](Spot around) {
        const Tokens& operands = around.unit->directives[around.branch].operands;
        return std::ranges::find(operands, name, &Token::text) != operands.end();
    };
    return std::ranges::any_of(path_to(spot), tests_it);
}

/// The compiler or the device defines these.
bool is_reserved(std::string_view name) {
    return name.starts_with('_') || name.starts_with("cl_") || name.starts_with("CL_VERSION") ||
           name.starts_with("FP_FAST") || is_among(name, "true false") || contains(name, "CUDA") ||
           contains(name, "METAL");
}

} // namespace

bool names_precision(std::string_view text) {
    const std::string small = lower(text);
    return std::ranges::any_of(words("double half fp64 fp16"),
                               [&](const std::string& word) { return contains(small, word); });
}

std::vector<Spot> Switches::definitions_of(std::string_view name, const Walk& walk) const {
    std::vector<Spot> spots;
    for (const Unit* unit : walk.units) {
        for (const Declaration& declaration : unit->declarations) {
            if (declaration.kind == Declaration::Kind::macro && declaration.name == name)
                spots.push_back({unit, declaration.branch});
        }
    }
    return spots;
}

Switches::Options Switches::options_for(Spot spot, const Walk& before, const MacroValues& values) {
    Strings names;
    std::vector<std::span<const Token>> texts;
    chain_takes(spot, [&](std::string_view name) -> std::optional<std::span<const Token>> {
        add_once(names, std::string(name));
        const auto found = before.macros.find(name);
        if (found == before.macros.end())
            return std::nullopt;
        return found->second.spot.unit == nullptr ? found->second.body : texts.emplace_back(found->second.body);
    });
    for (int at = spot.branch; at != no_branch; at = spot.unit->directives[at].previous)
        texts.insert(texts.begin(), spot.unit->directives[at].operands);

    Options options;
    for (const std::string& name : names) {
        const std::vector<Spot> definitions = definitions_of(name, before);
        if (!std::ranges::all_of(definitions, [&](Spot each) { return is_default(name, each); })) {
            options.derived.push_back(name);
            continue;
        }
        Strings tried = is_reserved(name) ? Strings() : likely_(name);
        if (tried.empty())
            continue;
        Strings compared;
        Strings near{"1", "0"};
        for (const std::span<const Token> text : texts) {
            for (std::size_t at = 0; at < text.size(); ++at) {
                if (text[at].kind != TokenKind::number)
                    continue;
                const long long number = integer_value(text[at].text);
                add_once(at > 1 && text[at - 2].is(name) ? compared : near, std::to_string(number));
                add_once(near, std::to_string(number % (1LL << 62) + 1));
                add_once(near, std::to_string(std::max(number, 1LL) - 1));
            }
        }
        for (const std::string& value : compared)
            add_once(tried, value);
        for (const std::string& value : near)
            add_once(tried, value);
        if (const auto own = values.find(name); own != values.end())
            std::erase(tried, own->second);
        options.free.emplace_back(name, std::move(tried));
    }
    return options;
}

std::vector<MacroValues> Switches::ways(Spot spot, bool is_wanted, const MacroValues& values, int depth) {
    const Walk before = walker_.walk(values, spot);
    const Options options = options_for(spot, before, values);
    std::vector<MacroValues> found;
    std::vector<std::pair<const std::string*, const std::string*>> changes;
    const MacroFinder find = [&](std::string_view name) -> std::optional<std::span<const Token>> {
        for (const auto& [changed, value] : changes) {
            if (*changed == name)
                return value == nullptr ? std::nullopt : std::optional(walker_.tokens_of(*value));
        }
        const auto known = before.macros.find(name);
        return known == before.macros.end() ? std::nullopt : std::optional(known->second.body);
    };
    std::size_t evaluations = 0;
    const std::function<void(std::size_t, std::size_t)> choose = [&](std::size_t first, std::size_t more) {
        if (more == 0 && ++evaluations > 0 && chain_takes(spot, find) == is_wanted) {
            MacroValues& way = found.emplace_back(values);
            for (const auto& [name, value] : changes) {
                if (value == nullptr)
                    way.erase(*name);
                else
                    way[*name] = *value;
            }
        }
        for (std::size_t index = first; more > 0 && index < options.free.size(); ++index) {
            const auto& [name, tried] = options.free[index];
            const std::size_t enough = std::min(most_ways, found.size() + most_ways / 3);
            const bool may_be_unset = values.contains(name) && !uses_.is_in_code(name);
            for (std::size_t at = 0; at < tried.size() + (may_be_unset ? 1 : 0); ++at) {
                if (found.size() >= enough || evaluations > most_evaluations)
                    break;
                changes.emplace_back(&name, at < tried.size() ? &tried[at] : nullptr);
                choose(index + 1, more - 1);
                changes.pop_back();
            }
        }
    };
    for (std::size_t count = 1; count <= options.free.size() && found.empty(); ++count)
        choose(0, count);

    for (const std::string& name : depth == 0 && found.empty() ? options.derived : Strings()) {
        for (const Spot definition : definitions_of(name, before)) {
            if (definition.branch != no_branch && before.taken.contains(definition))
                append(found, ways(definition, false, values, depth + 1));
            else if (auto way = definition.branch == no_branch ? std::nullopt : reach(definition, values, depth + 1))
                found.push_back(std::move(*way));
        }
    }
    return found;
}

std::optional<MacroValues> Switches::reach(Spot spot, MacroValues values, int depth) {
    const std::vector<Spot> path = path_to(spot);
    const auto distance = [&](const Walk& walk) {
        return std::ranges::count_if(path, [&](Spot each) { return !walk.taken.contains(each); });
    };
    const Walk first = walker_.walk(values);
    for (auto left = distance(first); left > 0;) {
        const auto start = left;
        for (MacroValues& way : ways(path[left - 1], true, values, depth)) {
            if (depth == 0 && walker_.walk(way).errors.size() > first.errors.size())
                way = avoid_errors(way);
            if (const Walk walk = walker_.walk(way);
                distance(walk) < left && walk.errors.size() <= first.errors.size()) {
                left = distance(walk);
                values = std::move(way);
                break;
            }
        }
        if (left == start)
            return std::nullopt;
    }
    return values;
}

MacroValues Switches::avoid_errors(MacroValues values) {
    std::set<Spot> tried;
    for (int step = 0; step < most_steps; ++step) {
        const Walk walk = walker_.walk(values);
        const auto error = std::ranges::find_if(walk.errors, [&](Spot each) { return !tried.contains(each); });
        if (error == walk.errors.end())
            break;
        tried.insert(*error);
        // A macro that is computed with needs a value anyway, whereas a plain switch takes the program somewhere else.
        std::optional<std::array<std::ptrdiff_t, 3>> best;
        const MacroValues start = values;
        for (const Spot around : path_to(*error)) {
            for (MacroValues& way : ways(around, false, start, 1)) {
                const std::vector<Spot> left = walker_.walk(way).errors;
                const auto is_new_switch = [&](const auto& entry) {
                    return !start.contains(entry.first) && !uses_.is_in_code(entry.first);
                };
                const auto is_old = [&](Spot each) { return tried.contains(each); };
                const auto is_demanding = [](const auto& entry) { return names_precision(entry.first); };
                const std::array cost{std::ranges::count_if(way, is_new_switch), std::ssize(left),
                                      std::ranges::count_if(way, is_demanding)};
                if (std::ranges::count_if(left, is_old) < std::ranges::count_if(walk.errors, is_old) &&
                    (!best || cost < *best)) {
                    best = cost;
                    values = std::move(way);
                }
            }
        }
    }
    return values;
}

} // namespace clport::guess
