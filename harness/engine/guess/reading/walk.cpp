#include "engine/guess/reading/walk.hpp"

#include "formats/embedded/holes.hpp"
#include "formats/embedded/pieces.hpp"
#include "formats/target/targets.hpp"
#include "platform/files/unsaved_files.hpp"
#include "support/c_text.hpp"

#include <memory>
#include <optional>
#include <set>
#include <span>

namespace clport::guess {
namespace {

constexpr int deepest_include = 16;

const MacroValues& predefined_macros() {
    static const MacroValues macros = [] {
        MacroValues all{{"__OPENCL_VERSION__", "300"}, {"__OPENCL_C_VERSION__", "300"},
                        {"CL_VERSION_1_0", "100"},     {"CL_VERSION_1_1", "110"},
                        {"CL_VERSION_1_2", "120"},     {"CL_VERSION_2_0", "200"},
                        {"CL_VERSION_3_0", "300"},     {"__IMAGE_SUPPORT__", "1"},
                        {"__ENDIAN_LITTLE__", "1"},    {"__clang__", "1"},
                        {"__has_builtin", "0"}};
        for (const auto& names : {widest_target().extensions, widest_target().features}) {
            for (const std::string& name : names.value_or(Strings()))
                all[name] = "1";
        }
        return all;
    }();
    return macros;
}

int chain_start(const Unit& unit, int branch) {
    while (unit.directives[branch].previous != no_branch)
        branch = unit.directives[branch].previous;
    return branch;
}

} // namespace

const Target& widest_target() {
    static const Target everything = load_targets("cl3.0-max", {}).front();
    return everything;
}

Walker::Walker(const Program& program, const Surroundings& around)
    : around_(around), folders_(program.options.include), ignored_(program.ignored_includes),
      stated_(predefined_macros()) {
    for (const std::string& piece : embedded::pieces_of(program)) {
        const std::shared_ptr<const Unit> unit = around.unit(piece);
        pieces_.push_back(embedded::holes_in(unit->text.text).empty()
                              ? unit
                              : std::make_shared<const Unit>(unit->file, embedded::filled(unit->text, program.holes)));
    }
    for (auto piece = pieces_.rbegin(); piece != pieces_.rend(); ++piece)
        add_once(folders_, fs::path((*piece)->file).parent_path());
    for (const std::string& option : program.options.macros) {
        const std::size_t equals = option.find('=');
        const std::string name = option_macro_name(option);
        if (option.starts_with("-U"))
            stated_.erase(name);
        else
            stated_[name] = equals == std::string::npos ? "1" : option.substr(equals + 1);
    }
}

std::span<const Token> Walker::tokens_of(const std::string& value) {
    const auto [entry, is_new] = values_.try_emplace(value);
    if (is_new)
        entry->second = embedded::tokenise(entry->first);
    return entry->second;
}

Walk Walker::walk(const MacroValues& values, std::optional<Spot> stop) {
    Walk walk;
    for (const MacroValues* table : {static_cast<const MacroValues*>(&stated_), &values}) {
        for (const auto& [name, value] : *table)
            walk.macros[tokens_of(name).front().text] = {tokens_of(value)};
    }
    if (stop)
        stop->branch = chain_start(*stop->unit, stop->branch);
    for (const auto& piece : pieces_) {
        if (!enter(*piece, walk, stop, 0))
            break;
    }
    return walk;
}

const Unit* Walker::header(const Unit& from, const Directive& include, Walk& walk) {
    const std::string name(included_name(embedded::text_of(include.operands)));
    walk.has_computed_include = walk.has_computed_include || name.empty();
    if (contains(ignored_, name))
        return nullptr;
    const auto [known, is_new] = headers_.try_emplace(&include);
    if (is_new && !name.empty()) {
        Strings folders{fs::path(from.file).parent_path()};
        append(folders, folders_);
        const auto has_it = [&](const std::string& folder) { return is_file(normal_path(name, folder)); };
        if (const auto folder = std::ranges::find_if(folders, has_it); folder != folders.end())
            known->second = around_.unit(normal_path(name, *folder));
    }
    if (known->second == nullptr && !name.empty())
        add_once(walk.missing_headers, name);
    return known->second.get();
}

bool Walker::enter(const Unit& unit, Walk& walk, std::optional<Spot> stop, int depth) {
    // Only a guard lets a header be entered again to no effect, and following that each time would be slow.
    if (contains(walk.units, &unit) && depth > 0)
        return true;
    add_once(walk.units, &unit);
    walk.taken.insert({&unit, no_branch});
    const MacroFinder find = [&](std::string_view name) {
        const auto found = walk.macros.find(name);
        return found == walk.macros.end() ? std::nullopt : std::optional(found->second.body);
    };
    std::vector<bool> is_taken(unit.directives.size());
    std::vector<bool> is_settled(unit.directives.size());
    for (int index = 0; index < static_cast<int>(unit.directives.size()); ++index) {
        const Directive& directive = unit.directives[index];
        const Tokens& operands = directive.operands;
        if (stop == Spot{&unit, index})
            return false;
        if (directive.parent != no_branch && !is_taken[directive.parent])
            continue;
        if (directive.starts_branch()) {
            const bool is_late = directive.previous != no_branch && is_settled[directive.previous];
            is_taken[index] = !is_late && holds(directive, find);
            is_settled[index] = is_late || is_taken[index];
            if (is_taken[index])
                walk.taken.insert({&unit, index});
        } else if (directive.name == "define" && !operands.empty()) {
            walk.macros[operands[0].text] = {std::span(operands).subspan(1), {&unit, directive.parent}};
        } else if (directive.name == "undef" && !operands.empty()) {
            walk.macros.erase(operands[0].text);
        } else if (directive.name == "error") {
            walk.errors.push_back({&unit, directive.parent});
        } else if (directive.name == "include" && depth < deepest_include) {
            if (const Unit* included = header(unit, directive, walk);
                included && !enter(*included, walk, stop, depth + 1))
                return false;
        }
    }
    return true;
}

std::vector<Spot> kernel_spots(const Unit& unit, const std::vector<const Unit*>& all) {
    std::set<std::string_view> keywords{"kernel", "__kernel"};
    const auto is_keyword = [&](const Token& token) { return token.is_name() && keywords.contains(token.text); };
    for (const Unit* each : all) {
        for (const Directive& directive : each->directives) {
            if (directive.name == "define" && std::ranges::any_of(directive.operands, is_keyword))
                keywords.insert(directive.operands[0].text);
        }
    }
    std::vector<Spot> spots;
    bool awaits_body = false;
    for (const Clause& clause : unit.clauses) {
        const auto words = std::span(unit.words).subspan(clause.begin, clause.end - clause.begin);
        if (words.front().kind == TokenKind::line_end)
            continue;
        awaits_body = awaits_body || std::ranges::any_of(words, is_keyword);
        // Another branch may hold another head for the same body.
        const bool has_name = words.size() > 1 && std::ranges::find(words, "void", &Token::text) != words.end();
        if (awaits_body && (words.back().is("{") || has_name))
            spots.push_back({&unit, clause.branch});
        awaits_body = awaits_body && !is_among(words.back().text, "{ ;");
    }
    return spots;
}

} // namespace clport::guess
