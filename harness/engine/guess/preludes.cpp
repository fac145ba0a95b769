#include "engine/guess/search.hpp"
#include "formats/embedded/kernel_heads.hpp"
#include "formats/embedded/pieces.hpp"

#include <map>
#include <memory>
#include <tuple>

namespace clport::guess {
namespace {

constexpr std::size_t most_preludes = 24;

/// Null unless a join has `piece` before `subject`.
const Join* join_with(const std::vector<const Join*>& joins, const std::string& piece, const std::string& subject) {
    const auto has_it = [&](const Join* join) {
        return std::ranges::find(join->pieces, piece) < std::ranges::find(join->pieces, subject);
    };
    const auto found = std::ranges::find_if(joins, has_it);
    return found == joins.end() ? nullptr : *found;
}

} // namespace

void Search::add_joined(Guess& guess) {
    const std::vector<const Join*>& joins = evidence_.joins();
    if (joins.empty() || !joins[0]->is_sum)
        return;
    const std::string subject = embedded::pieces_of(stated_).back();
    for (const std::string& piece : joins[0]->pieces) {
        if (piece == subject)
            break;
        // One with kernels is a program of its own, and is joined only where it is needed.
        const std::string& text = around_.unit(piece)->text.text;
        const bool has_effect =
            !around_.unit(piece)->declarations.empty() || contains(text, "pragma") || contains(text, "include");
        if (has_effect && embedded::kernel_heads(text).empty() && embedded::is_balanced(text) &&
            !contains(stated_.preludes, piece))
            guess.push_back({Assumed::prelude, piece, "", Footing::shown, "joined by the host", joins[0]->place});
    }
}

bool Search::add_providers(Guess& guess, Strings names) {
    const std::string before = text_of(guess);
    const std::string subject = embedded::pieces_of(stated_).back();
    const std::vector<const Unit*> included = read(guess).walk.units;
    const auto prelude_count = [&] {
        return static_cast<std::size_t>(std::ranges::count(guess, Assumed::prelude, &Assumption::kind));
    };
    while (prelude_count() < most_preludes) {
        std::map<std::string, Strings> supplies;
        for (const std::string& name : names) {
            for (const Provider& provider : around_.providers_of(name)) {
                const bool is_joined = join_with(evidence_.joins(), provider.piece, subject) != nullptr;
                const bool is_present = find_assumption(guess, Assumed::prelude, provider.piece) != nullptr;
                // Another program's constants are its own, and the host's word for one counts for more than a stray
                // file's.
                const bool is_far_fetched =
                    provider.is_macro && (provider.has_kernels || !evidence_.macros_named(name).empty());
                if (provider.piece != subject && !refused_preludes_.contains(provider.piece) &&
                    (is_joined || is_present || !is_far_fetched) &&
                    (is_present || !contains(included, around_.unit(provider.piece).get())))
                    supplies[provider.piece].push_back(name);
            }
        }
        if (supplies.empty())
            break;
        const auto cost = [&](const auto& entry) {
            const std::shared_ptr<const Unit> unit = around_.unit(entry.first);
            return std::tuple(find_assumption(guess, Assumed::prelude, entry.first) == nullptr,
                              join_with(evidence_.joins(), entry.first, subject) == nullptr, -std::ssize(entry.second),
                              unit->mentions("__kernel") || unit->mentions("kernel"),
                              steps_between(stated_.sources.back(), unit->file), unit->text.text.size());
        };
        const auto [piece, supplied] = *std::ranges::min_element(supplies, {}, cost);
        for (const auto& [other, also] : supplies) {
            if (other != piece && also == supplied)
                other_preludes_.try_emplace(piece, other);
        }

        const Join* join = join_with(evidence_.joins(), piece, subject);
        const std::shared_ptr<const Unit> unit = around_.unit(piece);
        const auto declaration = std::ranges::find(unit->declarations, supplied[0], &Declaration::name);
        const Place place = unit->place_of(declaration == unit->declarations.end() ? std::string_view(unit->text.text)
                                                                                   : declaration->name);
        const Assumption prelude =
            join != nullptr ? Assumption{Assumed::prelude, piece, "", Footing::shown, "joined by the host", join->place}
                            : Assumption{Assumed::prelude, piece, "", Footing::guess, "defines " + supplied[0], place};
        std::erase_if(
            guess, [&](const Assumption& each) { return each.kind == Assumed::prelude && each.name == prelude.name; });
        const auto needs_it = [&, &supplied = supplied](const Assumption& each) {
            return each.kind == Assumed::prelude && std::ranges::any_of(supplied, [&](const std::string& name) {
                       return around_.unit(each.name)->mentions(name);
                   });
        };
        guess.insert(std::ranges::find_if(guess, needs_it), prelude);
        std::erase_if(names, [&, &supplied = supplied](const std::string& name) { return contains(supplied, name); });
    }
    return text_of(guess) != before;
}

bool Search::drop_clashing_prelude(Guess& guess, const std::vector<ProbeError>& errors) {
    // The function of a call that does not fit, where another piece defines one of that name too.
    const auto callee_of = [&](const ProbeError& error) -> std::string {
        for (const std::string& key : error.places.empty() ? Strings() : read(guess).uses.sources_of(error.places[0])) {
            const auto is_open = [&](const Provider& each) { return !refused_preludes_.contains(each.piece); };
            if (std::ranges::count_if(around_.providers_of(key), is_open) > 1 &&
                read(guess).uses.argument_count(key) > 0)
                return key;
        }
        return "";
    };
    for (const ProbeError& error : errors) {
        const bool is_twice =
            error.message.starts_with("redefinition of") || error.message.starts_with("conflicting types");
        if (!is_twice && !contains(error.message, "arguments to function call"))
            continue;
        const std::string name = is_twice ? split(error.message + "'", '\'')[1] : callee_of(error);
        for (auto each = guess.rbegin(); each != guess.rend(); ++each) {
            const auto declares_it = [&](const Declaration& declaration) {
                return declaration.name == name && declaration.kind != Declaration::Kind::local;
            };
            if (each->kind == Assumed::prelude && (is_twice || each->footing == Footing::guess) &&
                std::ranges::any_of(around_.unit(each->name)->declarations, declares_it)) {
                refused_preludes_.insert(each->name);
                guess.erase(std::next(each).base());
                return true;
            }
        }
    }
    return false;
}

} // namespace clport::guess
