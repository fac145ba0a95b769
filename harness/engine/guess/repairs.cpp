#include "engine/guess/search.hpp"

#include <map>
#include <optional>
#include <set>

namespace clport::guess {
namespace {

constexpr int most_repairs = 10;

/// A syntax error hides what follows it.
std::size_t weight_of(const std::vector<ProbeError>& errors) {
    return errors.size() + 3 * std::ranges::count(errors, ProbeError::Kind::syntax, &ProbeError::kind);
}

/// Whether the message speaks for this value. Any may do for a message that is not known.
bool may_cure(const std::string& message, const std::string& value) {
    if (contains(message, "not an integer") || contains(message, "non-integer") || contains(message, "atomic_"))
        return !contains(value, "float") && !contains(value, ".");
    if (contains(message, "member reference"))
        return contains(value, "float4") || contains(value, "int4");
    if (contains(message, "too few elements"))
        return contains(value, "(") || value == "4";
    if (contains(message, "ambiguous"))
        return contains(value, ".") || is_type_word(value);
    return true;
}

} // namespace

std::vector<Guess> Search::repairs(const Outcome& outcome) {
    Reading& reading = read(outcome.guess);
    std::multimap<std::size_t, Guess> ranked;
    std::set<std::string> blamed;
    const auto blame = [&](const Assumption& suspect, const std::string& message, std::size_t rank) {
        if (!blamed.insert(key_of(suspect)).second)
            return;
        Guess candidates =
            suspect.kind == Assumed::macro ? evidence_.macro_candidates(key_of(suspect), reading.uses) : Guess();
        for (const auto& piece : suspect.kind == Assumed::hole ? reading.pieces : decltype(reading.pieces)()) {
            for (const embedded::Hole& hole : embedded::holes_in(piece->text.text)) {
                if (hole.name == suspect.name && candidates.empty())
                    candidates = evidence_.hole_candidates(hole, *piece, reading.uses);
            }
        }
        for (const Assumption& candidate : candidates) {
            // What the host shows gives way only to what else it shows.
            if (candidate.value != suspect.value && may_cure(message, candidate.value) &&
                candidate.footing <= suspect.footing) {
                assume(ranked.emplace(rank, outcome.guess)->second, candidate);
                rank += 3;
            }
        }
    };
    for (std::size_t index = 0; index < std::min(outcome.errors.size(), most_blamed_errors); ++index) {
        const ProbeError& error = outcome.errors[index];
        std::size_t rank = index;
        for (const Place& place : error.places) {
            for (const std::string& key : reading.uses.sources_of(place)) {
                if (const Assumption* suspect = find_assumption(
                        outcome.guess, key[0] == embedded::hole_end ? Assumed::hole : Assumed::macro, key))
                    blame(*suspect, error.message, rank++);
            }
        }
        // The last branch of a template that begins before the error.
        const Assumption* branch = nullptr;
        for (const Assumption& each : error.places.empty() ? Guess() : outcome.guess) {
            if (each.reason == "decided at run time" && each.place.file == error.places.back().file &&
                each.place.line <= error.places.back().line)
                branch = find_assumption(outcome.guess, each.kind, key_of(each));
        }
        if (branch != nullptr)
            blame(*branch, "", index + 2);
    }
    // A chain of alternatives of which none is taken.
    for (const Unit* unit : reading.walk.units) {
        for (const Directive& end : unit->directives) {
            if (end.name != "endif" || end.previous == no_branch || unit->directives[end.previous].name != "elif" ||
                !reading.walk.taken.contains({unit, end.parent}))
                continue;
            int first = end.previous;
            while (!reading.walk.taken.contains({unit, first}) && unit->directives[first].previous != no_branch)
                first = unit->directives[first].previous;
            if (reading.walk.taken.contains({unit, first}) ||
                !blamed.emplace(embedded::text_of(unit->directives[first].operands)).second)
                continue;
            if (std::optional<Guess> way = reaching({unit, first}, outcome.guess, reading, Footing::guess))
                ranked.emplace(1, std::move(*way));
        }
    }
    std::vector<Guess> guesses;
    for (auto& [rank, guess] : ranked)
        guesses.push_back(std::move(guess));
    return guesses;
}

Outcome Search::settle(Guess guess) {
    const auto supplied = [&](Guess start) {
        for (int round = 0;; ++round) {
            complete(start);
            std::vector<ProbeError> errors = errors_under(start);
            const bool lacks_header = std::ranges::count(errors, ErrorKind::missing_header, &ProbeError::kind) > 0;
            if (errors.empty() || lacks_header || round == most_rounds ||
                !(drop_clashing_prelude(start, errors) || supply_names(start, errors) ||
                  (round == 0 && has_seen_error_)))
                return Outcome{std::move(start), std::move(errors)};
        }
    };
    Outcome best = supplied(std::move(guess));
    for (int failures = 0, gains = 0; !best.errors.empty() && failures < most_repairs && gains < 2 * most_repairs;
         ++gains) {
        const std::size_t weight = weight_of(best.errors);
        for (Guess& repair : repairs(best)) {
            if (probed_.contains(text_of(repair)))
                continue;
            if (Outcome next = supplied(std::move(repair)); weight_of(next.errors) < weight)
                best = std::move(next);
            if (weight_of(best.errors) < weight || ++failures == most_repairs)
                break;
        }
        if (weight_of(best.errors) == weight)
            break;
    }
    return best;
}

} // namespace clport::guess
