#pragma once

#include "backends/clang/rule.hpp"

#include <llvm/ADT/StringSet.h>

#include <span>

namespace clport {

/// The user's files as they are written, with the branches that the preprocessor left out. It explains what a tree
/// cannot: which #if guards a use, and where a missing name would have come from. A file is read when first asked
/// about, so ask only on the way to a finding.
class WrittenText {
public:
    struct Word {
        std::string_view text;
        clang::SourceLocation location;
        bool is_name = false;
        /// The innermost #if around it, as an index; -1 for none.
        int conditional = -1;
    };

    explicit WrittenText(Lint& lint) : parse_(lint.parse()) {}

    /// The word that is `distance` after the one at `location`, or before it; an empty one where there is none.
    Word word_near(clang::SourceLocation location, int distance);

    /// The names that all branches of each #if around the token test, innermost first. Include guards do not count.
    std::vector<Strings> tests_around(clang::SourceLocation location);

    /// Whether an #if stands around the token, or around the use of the macro that gives it.
    bool is_conditional(clang::SourceLocation location);

    /// Whether any #if tests the name.
    bool is_tested(std::string_view name);
    bool tests_any(llvm::function_ref<bool(const std::string&)> is_wanted);

    /// Whether one #if chooses by all these macros, and wants no two of them together.
    bool are_alternatives(const Strings& macros);

    /// Whether the word is anywhere in the files.
    bool mentions(std::string_view name);

    /// Whether the preprocessor passed over the word at `location`.
    bool is_left_out(clang::SourceLocation location) const;

    /// The places that look like a declaration or a #define, by name.
    const std::map<std::string_view, std::vector<clang::SourceLocation>>& declarations();

private:
    struct Conditional {
        int outer = -1;
        Strings tested;
        /// It has an #elif or a ||.
        bool has_choice = false;
        bool has_conjunction = false;
    };
    struct File {
        std::vector<Word> words;
        std::vector<Conditional> conditionals;
    };

    const File& file(clang::FileID id);
    static void add_test(Conditional& conditional, std::span<const Word> line);
    bool any_conditional(llvm::function_ref<bool(const Conditional&)> is_wanted);
    /// The file and the index of the last word that starts at or before the token; a null file if it is not the user's.
    std::pair<const File*, std::ptrdiff_t> find(clang::SourceLocation location);

    const Parse& parse_;
    std::map<clang::FileID, File> files_;
    std::optional<std::map<std::string_view, std::vector<clang::SourceLocation>>> declarations_;
    llvm::StringSet<> names_;
};

/// Whether `T *` after this word declares a pointer, and is no product.
bool may_precede_type(std::string_view word);

} // namespace clport
