#include "backends/clang/written_text.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace clport {
namespace {

using Word = WrittenText::Word;

/// The words of a file, and the index at which each line starts, then their count.
std::pair<std::vector<Word>, std::vector<std::size_t>> read_words(const Parse& parse, clang::FileID id) {
    const clang::SourceManager& sources = parse.sources();
    clang::Lexer lexer(id, sources.getBufferOrFake(id), sources, parse.ast().getLangOpts());
    std::vector<Word> words;
    std::vector<std::size_t> line_starts;
    clang::Token token{};
    for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
        if (token.isAtStartOfLine())
            line_starts.push_back(words.size());
        words.push_back({{lexer.getBufferLocation() - token.getLength(), token.getLength()},
                         token.getLocation(),
                         token.is(clang::tok::raw_identifier)});
    }
    line_starts.push_back(words.size());
    return {std::move(words), std::move(line_starts)};
}

/// `#ifndef NAME` and then `#define NAME`: an include guard, or a default value.
bool defines_what_it_tests(std::span<const Word> from) {
    return from.size() > 5 && from[1].text == "ifndef" && from[4].text == "define" && from[5].text == from[2].text;
}

/// Whether the word follows a comma of a statement that starts as a declaration does, as in `T a = f(x), b;`.
bool is_later_declarator(std::span<const Word> words, std::size_t index) {
    constexpr std::size_t longest_declaration = 100;
    int depth = 0;
    for (std::size_t at = index; at-- > 0 && index - at < longest_declaration && depth >= 0;) {
        const std::string_view text = words[at].text;
        depth += text == ")" ? 1 : text == "(" ? -1 : 0;
        if (text == ";" || text == "{" || text == "}")
            return words[at + 1].is_name && words[at + 2].is_name && words[at + 1].text != "return";
    }
    return false;
}

bool looks_declared(std::span<const Word> words, std::size_t index) {
    static const Strings not_types =
        clport::words("return else case goto sizeof do if elif ifdef ifndef defined undef "
                      "include pragma unroll error warning const volatile static inline "
                      "global local constant private __global __local __constant __private");
    const Word& before = words[index - 1];
    if (before.text == "define")
        return true;
    if (index < 3 || !contains("=;,[()", words[index + 1].text) || words[index - 2].text == "define")
        return false;
    if (before.text == ",")
        return words[index + 1].text != "(" && is_later_declarator(words, index);
    if (before.text == "*")
        return words[index - 2].is_name && may_precede_type(words[index - 3].text);
    return before.text == "}" ? words[index + 1].text == ";" : before.is_name && !contains(not_types, before.text);
}

} // namespace

bool may_precede_type(std::string_view word) {
    static const Strings all = words("; { } typedef const global local constant __global __local __constant");
    return contains(all, word);
}

void WrittenText::add_test(Conditional& conditional, std::span<const Word> line) {
    conditional.has_choice |= line[1].text.starts_with("elif");
    for (const Word& word : line.subspan(2)) {
        conditional.has_choice |= word.text == "||";
        conditional.has_conjunction |= word.text == "&&";
        if (word.is_name && word.text != "defined")
            add_once(conditional.tested, std::string(word.text));
    }
}

const WrittenText::File& WrittenText::file(clang::FileID id) {
    const auto [entry, is_new] = files_.try_emplace(id);
    File& file = entry->second;
    if (!is_new)
        return file;
    std::vector<std::size_t> starts;
    std::tie(file.words, starts) = read_words(parse_, id);
    int current = -1;
    for (std::size_t number = 0; number + 1 < starts.size(); ++number) {
        const std::span<Word> rest = std::span(file.words).subspan(starts[number]);
        const std::span<Word> line = rest.first(starts[number + 1] - starts[number]);
        const std::string_view directive = line.size() > 1 && line[0].text == "#" ? line[1].text : "";
        if (directive.starts_with("if")) {
            file.conditionals.push_back({current, {}});
            current = static_cast<int>(file.conditionals.size()) - 1;
        }
        const bool tests =
            (directive.starts_with("if") || directive.starts_with("elif")) && !defines_what_it_tests(rest);
        if (tests && current >= 0)
            add_test(file.conditionals[current], line);
        for (Word& word : line)
            word.conditional = current;
        if (directive == "endif" && current >= 0)
            current = file.conditionals[current].outer;
    }
    return file;
}

std::pair<const WrittenText::File*, std::ptrdiff_t> WrittenText::find(clang::SourceLocation location) {
    location = parse_.user_location(location);
    if (!parse_.is_written_by_user(location))
        return {nullptr, 0};
    location = parse_.sources().getSpellingLoc(location);
    const File& found = file(parse_.sources().getFileID(location));
    const auto after = std::partition_point(found.words.begin(), found.words.end(),
                                            [&](const Word& word) { return !(location < word.location); });
    return {after == found.words.begin() ? nullptr : &found, after - found.words.begin() - 1};
}

Word WrittenText::word_near(clang::SourceLocation location, int distance) {
    const auto [found, index] = find(location);
    const std::ptrdiff_t wanted = index + distance;
    return found != nullptr && wanted >= 0 && wanted < std::ssize(found->words) ? found->words[wanted] : Word{};
}

std::vector<Strings> WrittenText::tests_around(clang::SourceLocation location) {
    std::vector<Strings> tests;
    const auto [found, index] = find(location);
    for (int at = found != nullptr ? found->words[index].conditional : -1; at >= 0;
         at = found->conditionals[at].outer) {
        if (!found->conditionals[at].tested.empty())
            tests.push_back(found->conditionals[at].tested);
    }
    return tests;
}

bool WrittenText::is_conditional(clang::SourceLocation location) {
    return !tests_around(location).empty() || !tests_around(parse_.sources().getExpansionLoc(location)).empty();
}

bool WrittenText::any_conditional(llvm::function_ref<bool(const Conditional&)> is_wanted) {
    return llvm::any_of(parse_.user_files(),
                        [&](const auto& each) { return llvm::any_of(file(each.first).conditionals, is_wanted); });
}

bool WrittenText::is_tested(std::string_view name) {
    return any_conditional([&](const Conditional& each) { return contains(each.tested, name); });
}

bool WrittenText::tests_any(llvm::function_ref<bool(const std::string&)> is_wanted) {
    return any_conditional([&](const Conditional& each) { return llvm::any_of(each.tested, is_wanted); });
}

bool WrittenText::are_alternatives(const Strings& macros) {
    return any_conditional([&](const Conditional& each) {
        return each.has_choice && !each.has_conjunction &&
               llvm::all_of(macros, [&](const std::string& macro) { return contains(each.tested, macro); });
    });
}

bool WrittenText::mentions(std::string_view name) {
    if (names_.empty()) {
        for (const auto& [id, left_out] : parse_.user_files()) {
            for (const Word& word : file(id).words)
                names_.insert(word.text);
        }
    }
    return names_.contains(name);
}

bool WrittenText::is_left_out(clang::SourceLocation location) const {
    const std::pair<clang::FileID, unsigned> place = parse_.sources().getDecomposedLoc(location);
    return llvm::any_of(parse_.user_files().at(place.first),
                        [&](OffsetRange range) { return range.holds(place.second); });
}

const std::map<std::string_view, std::vector<clang::SourceLocation>>& WrittenText::declarations() {
    if (declarations_)
        return *declarations_;
    declarations_.emplace();
    for (const auto& [id, left_out] : parse_.user_files()) {
        const std::vector<Word>& words = file(id).words;
        for (std::size_t index = 1; index + 1 < words.size(); ++index) {
            if (words[index].is_name && looks_declared(words, index))
                (*declarations_)[words[index].text].push_back(words[index].location);
        }
    }
    return *declarations_;
}

} // namespace clport
