#include "engine/linting.hpp"

#include "engine/compile.hpp"
#include "formats/embedded/edits.hpp"
#include "formats/embedded/pieces.hpp"
#include "model/json.hpp"

#include <optional>

namespace clport {
namespace {

/// The `needs-configuration` finding of a template that has holes with no value.
std::optional<Finding> open_holes(const Program& program) {
    Strings names;
    Place place;
    for (const std::string& piece : embedded::pieces_of(program)) {
        const embedded::MappedText text = embedded::piece_text(piece);
        for (const embedded::Hole& hole : embedded::holes_in(text.text)) {
            if (!hole.is_value() || program.holes.contains(hole.name))
                continue;
            if (names.empty())
                place = {embedded::split_piece(piece).file, text.origins[hole.begin].line,
                         text.origins[hole.begin].column};
            add_once(names, hole.name);
        }
    }
    if (names.empty())
        return std::nullopt;
    return Finding{.rule = "needs-configuration",
                   .place = place,
                   .message = "the program is a template, and needs a value for " + in_prose(names),
                   .hint = "set `holes` in clport.toml, or lint its folder to have values guessed"};
}

void drop_unsafe_fixes(std::vector<Finding>& findings, const Source& source) {
    for (Finding& finding : findings) {
        if (!finding.fix.empty() && !embedded::is_safe_fix(finding, source))
            finding.fix.clear();
        drop_unsafe_fixes(finding.further, source);
    }
}

/// These are left to the standard targets.
void drop_forgiven(LintAnswer& answer, const Target& target) {
    // Some findings of these rules are Clang's own errors, which no compiler forgives.
    static const Strings partly_clangs = words("builtin-name-clash image-qualifier reserved-word");
    std::erase_if(answer.findings, [&](const Finding& finding) {
        return finding.severity == Severity::error && contains(target.forgives, finding.rule) &&
               (answer.parses || !contains(partly_clangs, finding.rule));
    });
}

} // namespace

LintAnswer lint_program(const Program& program, const Target& target, Workbench& bench) {
    const Compilation compilation = compile_for(program, target);
    if (std::ranges::any_of(compilation.source.segments, [](const Segment& each) { return !each.anchors.empty(); })) {
        if (std::optional<Finding> lack = open_holes(program))
            return {.findings = {std::move(*lack)}};
    }
    LintAnswer answer = bench.analyze("lint", compilation);
    drop_forgiven(answer, target);
    drop_unsafe_fixes(answer.findings, compilation.source);
    return answer;
}

} // namespace clport
