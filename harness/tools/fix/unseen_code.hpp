#pragma once

#include "formats/source/c_tokens.hpp"
#include "formats/source/written_outline.hpp"
#include "protocol/line_ranges.hpp"
#include "tools/fix/candidates.hpp"

#include <set>
#include <span>

namespace clport {

/// The branches of one program's files that no variant or target takes. No compiler can say what a fix does to them,
/// so their words must.
class UnseenCode {
public:
    /// `skipped` is what no compilation of the program read of the file. The text must outlive this.
    void add_file(const std::string& file, std::string_view text, const LineRanges& skipped);

    /// Why the fix may change or break a build that takes one of them; empty if it cannot.
    std::string objection_to(const Candidate& candidate) const;

private:
    struct Macro {
        std::string file;
        int first_line = 0;
        int last_line = 0;
        std::string_view name;
        std::set<std::string_view> body;
    };

    void add_macro(const std::string& file, std::span<const CToken> directive, const WrittenOutline& outline,
                   bool is_unseen);
    std::string objection_to_macro(const Place& place) const;

    /// By file and line, the names there.
    std::map<std::string, std::map<int, std::set<std::string_view>>> names_;
    std::vector<Macro> macros_;
    /// Each with a place at which an unseen branch has it, or defines it as a macro or a type.
    std::map<std::string_view, Place> mentioned_;
    std::map<std::string_view, Place> defined_;
    /// Where an unseen branch or an option may make a type a double.
    Place other_precision_;
};

} // namespace clport
