#pragma once

// Follows a host's strings through its assignments, joins and formatting, in the order of the text. It knows no scopes
// and no types: what it cannot follow becomes a hole.

#include "formats/embedded/host/host_file.hpp"
#include "formats/embedded/templates.hpp"
#include "formats/embedded/tokens.hpp"

#include <map>
#include <set>
#include <span>
#include <stdexcept>

namespace clport::embedded {

/// Its text says which.
struct PastLimit : std::runtime_error {
    using runtime_error::runtime_error;
};

class HostReader {
public:
    HostReader(std::string_view text, const Language& language);

    /// The strings have no names or kernels yet. Throws PastLimit.
    HostFile read();

private:
    /// Of tokens.
    struct Range {
        std::size_t begin;
        std::size_t end;

        std::size_t size() const { return end - begin; }
    };

    struct Value {
        /// A hole, if it is neither of the two below.
        MappedText text;
        bool is_string = false;
        bool is_number = false;
        /// Its items end up as lines.
        bool is_list = false;
        /// The strings that it is made of.
        std::vector<std::size_t> parts;
        /// It is `parts[0]` and no more.
        bool is_alias = false;
    };

    struct Variable {
        std::size_t string;
        /// The `if` or loop that it was begun under.
        std::string guard;
        bool is_list = false;
    };

    /// A line of Python, on which a statement starts.
    struct Line {
        std::size_t token;
        int column;
        /// The last line before it that is indented less; itself if there is none.
        std::size_t outer;
    };

    // host_statements.cpp
    void prepare();
    void index_lines();
    /// Of one more level of brackets; `--depth_` leaves it.
    void descend();
    /// Counts text that is copied, by which the strings can outgrow their file.
    void count_copy(std::size_t bytes);
    void add_choice(const std::string& name, const std::string& text);
    void scan(Range range);
    std::size_t expression_end(std::size_t at, Range range) const;
    void take_expression(Range range, std::size_t statement);
    bool take_append(Range range, std::size_t statement);
    std::string target_before(std::size_t sign, std::size_t statement) const;
    std::string guard_of(std::size_t statement) const;
    void assign(const std::string& name, Value value, std::size_t statement);
    void extend(const std::string& name, const Value& value, std::size_t statement);
    std::size_t keep(const Value& value, bool is_conditional);

    // host_expressions.cpp
    Value sum(Range range);
    Value operand(Range range);
    Value literals(Range& range);
    Value primary(Range& range);
    Value list(std::size_t open, const MappedText* separator);
    void note_list(std::size_t open);
    Value variable(Range path);
    Value unknown(Range range);
    void join_to(Value& whole, const Value& part) const;

    // host_calls.cpp
    Value call(std::string_view function, std::size_t open);
    void apply_method(Value& value, std::string_view method, std::size_t open);
    ArgumentFinder arguments(const std::vector<Range>& ranges);
    Argument argument(Range range);

    bool is(std::size_t at, std::string_view spelling) const { return at < tokens_.size() && tokens_[at].is(spelling); }
    bool is_group(std::size_t at) const { return at < tokens_.size() && partners_[at] > at; }
    /// The token after this one and the brackets that it opens.
    std::size_t next(std::size_t at) const { return std::max(at, partners_[at]) + 1; }
    Range inside(std::size_t open) const { return {open + 1, partners_[open]}; }
    std::string_view spelling(Range range) const {
        return text_of(std::span(tokens_).subspan(range.begin, range.size()));
    }
    Origin origin(std::size_t at) const { return table_.origin_of(tokens_[at].text); }
    /// The parts between these signs, outside brackets; none that is empty.
    std::vector<Range> split_at(Range range, std::string_view signs) const;
    bool stringifies(std::size_t at) const;
    bool is_literal(std::size_t at) const;

    const Language& language_;
    /// Each assignment could double a string.
    std::size_t longest_string_;
    LineTable table_;
    std::set<std::string_view> stringify_macros_;
    Tokens tokens_;
    std::vector<std::size_t> partners_;
    /// How often each name is given a value, as a parameter too.
    std::map<std::string, int> assignments_;
    std::map<std::string, Variable, std::less<>> variables_;
    std::map<std::string, MappedText, std::less<>> numbers_;
    /// The heads of the blocks around the statement that is being read.
    Strings guards_;
    std::vector<Line> lines_;
    int depth_ = 0;
    std::size_t copied_ = 0;
    HostFile file_;
};

} // namespace clport::embedded
