#include "engine/guess/copies.hpp"

#include "engine/guess/surroundings.hpp"

#include <map>
#include <optional>

namespace clport::guess {
namespace {

using Side = embedded::Origin Copy::TokenPair::*;

std::optional<Place> counterpart(const Place& place, const Copy& copy, Side from, Side to, const std::string& file) {
    for (const Copy::TokenPair& pair : copy.tokens) {
        const int offset = place.column == 0 ? 0 : place.column - (pair.*from).column;
        if ((pair.*from).line == place.line && offset >= 0 && offset < pair.length)
            return Place{file, (pair.*to).line, place.column == 0 ? 0 : (pair.*to).column + offset};
    }
    return std::nullopt;
}

void point_at_original(Finding& finding, const std::vector<Copy>& copies) {
    if (const std::optional<Place> original = original_of(finding.place, copies)) {
        for (Edit& edit : finding.fix) {
            // An edit may lie just past its token.
            if (edit.place.file != finding.place.file || edit.place.line != finding.place.line) {
                finding.fix.clear();
                break;
            }
            edit.place = {original->file, original->line, original->column + edit.place.column - finding.place.column};
        }
        finding.place = *original;
    }
    for (Note& note : finding.notes)
        note.place = original_of(note.place, copies).value_or(note.place);
    for (RaceSide& side : finding.race)
        side.place = original_of(side.place, copies).value_or(side.place);
    for (const Copy& copy : copies) {
        if (copy.original != finding.place.file)
            continue;
        if (const auto place =
                counterpart(finding.place, copy, &Copy::TokenPair::original, &Copy::TokenPair::copy, copy.host_file))
            finding.notes.push_back({*place, "and in this copy of the file"});
    }
    for (Finding& further : finding.further)
        point_at_original(further, copies);
}

} // namespace

std::vector<CopiedString> find_copies(const Strings& strings, const Strings& kernel_files, const Surroundings& around) {
    const auto outer_names = [](const Unit& unit) {
        std::vector<std::string_view> names;
        for (const Declaration& declaration : unit.declarations) {
            if (declaration.kind != Declaration::Kind::local)
                names.push_back(declaration.name);
        }
        return names;
    };
    std::multimap<std::string_view, const Unit*> by_last_name;
    for (const std::string& file : strings.empty() ? Strings() : kernel_files) {
        const Unit* unit = around.unit(file).get();
        if (const auto names = outer_names(*unit); !names.empty())
            by_last_name.emplace(names.back(), unit);
    }
    std::vector<CopiedString> all;
    for (const std::string& string : strings) {
        const Unit& host = *around.unit(string);
        CopiedString& found = all.emplace_back();
        std::vector<bool> is_copied(host.words.size());
        for (const std::string_view name : outer_names(host)) {
            for (auto [entry, end] = by_last_name.equal_range(name); entry != end; ++entry) {
                const Unit& file = *entry->second;
                const auto match = std::ranges::search(host.words, file.words, {}, &Token::text, &Token::text);
                const std::size_t first = match.begin() - host.words.begin();
                if (match.empty() || is_copied[first])
                    continue;
                Copy& copy = found.copies.emplace_back(Copy{file.file, host.file});
                for (std::size_t at = 0; at < match.size(); ++at) {
                    const std::string_view word = file.words[at].text;
                    copy.tokens.push_back({file.text.origin_of(word), host.text.origin_of(host.words[first + at].text),
                                           static_cast<int>(word.size())});
                    is_copied[first + at] = true;
                }
            }
        }
        found.is_whole = !found.copies.empty() && !contains(is_copied, false);
    }
    return all;
}

std::optional<Place> original_of(const Place& place, const std::vector<Copy>& copies) {
    for (const Copy& copy : copies) {
        if (copy.host_file != place.file)
            continue;
        if (auto original = counterpart(place, copy, &Copy::TokenPair::copy, &Copy::TokenPair::original, copy.original))
            return original;
    }
    return std::nullopt;
}

void point_at_originals(std::vector<Check>& checks, const std::vector<Copy>& copies) {
    for (Check& check : checks) {
        for (Finding& finding : check.findings)
            point_at_original(finding, copies);
    }
}

} // namespace clport::guess
