#include "formats/source/written_outline.hpp"

#include "formats/source/conditions.hpp"

#include <algorithm>

namespace clport {
namespace {

using Tokens = std::span<const CToken>;

/// With single spaces where the source has any, and without comments.
std::string spelled(Tokens tokens) {
    std::string text;
    const char* end = nullptr;
    for (const CToken& token : tokens) {
        text += end != nullptr && token.text.data() != end ? " " : "";
        text += token.text;
        end = token.text.data() + token.text.size();
    }
    return text;
}

/// A word that only the host's code has, whatever macro its branch goes by.
bool is_hosts_word(Tokens tokens, std::size_t at) {
    const std::string_view word = tokens[at].text;
    const std::string_view next = at + 1 < tokens.size() ? tokens[at + 1].text : "";
    if (!word.starts_with("cl_"))
        return (word == "template" && next == "<") || (word == "std" && next == ":") || word == "namespace";
    // A kernel may define these types for a shared header's sake, and then they come last in a typedef.
    static const Strings types = words("char uchar short ushort int uint long ulong half float double mem");
    return next != ";" && contains(types, word.substr(3, word.find_first_of("123468") - 3));
}

bool is_hosts_header(std::string_view operand) {
    return operand.starts_with('<') && (contains(operand, "CL/") || operand.starts_with("<std") ||
                                        !contains(operand, ".") || operand == "<math.h>");
}

class BranchReader {
public:
    explicit BranchReader(WrittenOutline& outline) : outline_(outline) {}

    void read(Tokens tokens) {
        for (std::size_t at = 0; at < tokens.size();) {
            std::size_t end = at + 1;
            while (tokens[at].starts_directive && end < tokens.size() && tokens[end].is_in_directive &&
                   !tokens[end].starts_directive)
                ++end;
            if (tokens[at].starts_directive && end > at + 1)
                read_directive(tokens.subspan(at + 1, end - at - 1));
            else if (!open_.empty())
                add_content(tokens[at].line, true, is_hosts_word(tokens, at));
            at = end;
        }
        while (!open_.empty())
            close_chain(tokens.back().line + 1);
        for (WrittenBranch& branch : outline_.branches) {
            if (branch.outer >= 0) {
                branch.is_dead |= outline_.branches[branch.outer].is_dead;
                branch.is_for_devices_only |= outline_.branches[branch.outer].is_for_devices_only;
            }
        }
    }

private:
    /// An #if with its #elif and #else.
    struct Chain {
        int branch = -1;
        int first = -1;
        /// An earlier branch is taken by every OpenCL compiler, or by every one of the host's.
        bool is_settled = false;
        bool host_is_gone = false;
    };

    WrittenBranch& current() { return outline_.branches[open_.back().branch]; }

    void add_content(int line, bool is_code, bool is_hosts) {
        if (open_.empty())
            return;
        WrittenBranch& branch = current();
        branch.first_content = branch.first_content == 0 ? line : branch.first_content;
        branch.holds_code |= is_code;
        branch.is_hosts |= is_hosts;
    }

    void read_directive(Tokens directive) {
        const std::string_view name = directive.front().text;
        const int line = directive.front().line;
        if (name.starts_with("if")) {
            add_content(line, false, false);
            open_.emplace_back();
            open_branch(directive);
        } else if ((name.starts_with("elif") || name == "else") && !open_.empty()) {
            close_branch(line);
            open_branch(directive);
        } else if (name == "endif" && !open_.empty()) {
            close_chain(line);
        } else {
            read_other(directive);
        }
    }

    void read_other(Tokens directive) {
        const std::string_view name = directive.front().text;
        const bool is_dead =
            std::ranges::any_of(open_, [&](const Chain& chain) { return outline_.branches[chain.branch].is_dead; });
        const std::string operand = name == "include" || name == "define" ? spelled(directive.subspan(1)) : "";
        if (!is_dead && !operand.empty())
            (name == "include" ? outline_.includes : outline_.definitions).push_back(operand);
        if (name == "define" && directive.size() > 1 && open_.empty())
            outline_.fixed_macros.emplace_back(directive[1].text);
        const bool has_parameters = name == "define" && directive.size() > 2 &&
                                    operand[directive[1].text.size()] == '(' && operand.find(')') + 1 < operand.size();
        const bool is_default = has_parameters && !open_.empty() && current().wants_absence &&
                                contains(current().tested, directive[1].text);
        add_content(directive.front().line, name == "include" || (has_parameters && !is_default),
                    name == "include" && is_hosts_header(operand));
    }

    void open_branch(Tokens directive) {
        Chain& chain = open_.back();
        WrittenBranch branch{
            .line = directive.front().line, .is_dead = chain.is_settled, .is_for_devices_only = chain.host_is_gone};
        branch.outer = open_.size() > 1 ? open_[open_.size() - 2].branch : -1;
        if (directive.front().text == "else") {
            const WrittenBranch& first = outline_.branches[chain.first];
            branch.title = "the #else of " + first.title;
            branch.tested = first.tested;
            branch.wants_absence = !first.wants_absence;
        } else {
            read_condition(directive, branch);
            const std::optional<bool> holds = holds_in_opencl(directive);
            branch.is_dead |= holds == false;
            branch.is_for_devices_only |= holds_only_in_opencl(directive);
            chain.is_settled |= holds == true;
            chain.host_is_gone |= branch.wants_absence && holds == false && branch.tested.size() == 1;
        }
        chain.branch = static_cast<int>(outline_.branches.size());
        chain.first = chain.first < 0 ? chain.branch : chain.first;
        outline_.branches.push_back(std::move(branch));
    }

    static void read_condition(Tokens directive, WrittenBranch& branch) {
        branch.title = "#" + spelled(directive);
        branch.wants_absence =
            directive.front().text.ends_with("ndef") || (directive.size() > 1 && directive[1].text == "!");
        for (std::size_t at = 1; at < directive.size(); ++at) {
            if (directive[at].kind != CToken::Kind::name || directive[at].text == "defined")
                continue;
            if (branch.tested.empty() && at + 3 < directive.size() && spelled(directive.subspan(at + 1, 2)) == "==")
                branch.wanted_value = directive[at + 3].text;
            if (branch.tested.empty() && at >= 4 && spelled(directive.subspan(at - 2, 2)) == "==")
                branch.wanted_value = directive[at - 3].text;
            add_once(branch.tested, std::string(directive[at].text));
        }
    }

    void close_branch(int line) {
        WrittenBranch& branch = current();
        branch.end_line = line - 1;
        if (branch.outer >= 0 && !branch.is_dead && !branch.is_hosts)
            outline_.branches[branch.outer].holds_code |= branch.holds_code;
    }

    void close_chain(int line) {
        close_branch(line);
        open_.pop_back();
    }

    WrittenOutline& outline_;
    std::vector<Chain> open_;
};

bool is_kernel_keyword(std::string_view word) {
    return word == "kernel" || word == "__kernel" || word == "KERNEL" || word.starts_with("KERNEL_");
}

/// The index after the parenthesis that closes the one at `open`.
std::size_t after_parentheses(Tokens code, std::size_t open) {
    constexpr std::size_t longest = 4096;
    int depth = 0;
    for (std::size_t at = open; at < std::min(code.size(), open + longest) && code[at].text != "{"; ++at) {
        depth += code[at].text == "(" ? 1 : code[at].text == ")" ? -1 : 0;
        if (depth == 0)
            return at + 1;
    }
    return code.size();
}

/// Reads the definition whose keyword is at `start`: attributes and `void` in any order, a name, parameters, a brace.
std::optional<WrittenKernel> kernel_at(Tokens code, std::size_t start) {
    constexpr int most_words = 16;
    bool is_void = start > 0 && code[start - 1].text == "void";
    WrittenKernel kernel{.first_line = code[start].line};
    std::size_t at = start + 1;
    for (int count = 0; count < most_words && at < code.size(); ++count) {
        const CToken& token = code[at];
        if (token.text == "(") {
            at = after_parentheses(code, at);
            continue;
        }
        if (token.kind != CToken::Kind::name)
            break;
        const bool takes_parameters =
            ++at < code.size() && code[at].text == "(" && !token.text.starts_with("__attribute");
        if (is_void && takes_parameters) {
            kernel.name = token.text;
            kernel.line = token.line;
        }
        is_void |= token.text == "void";
    }
    if (kernel.name.empty() || at >= code.size() || code[at].text != "{")
        return std::nullopt;
    kernel.brace_line = code[at].line;
    return kernel;
}

void add_tool_comment(std::string_view text, const CToken& comment, WrittenOutline& outline) {
    constexpr std::string_view marker = "clport:";
    if (!contains(comment.text, marker))
        return;
    int line = comment.line;
    for (const std::string_view part : lines(comment.text)) {
        if (const std::size_t at = part.rfind(marker); at != std::string_view::npos) {
            const auto offset = static_cast<std::size_t>(part.data() - text.data()) + at;
            const std::string_view rest = part.substr(at + marker.size());
            outline.comments.push_back({std::string(rest.substr(0, rest.find("*/"))), line,
                                        static_cast<int>(offset - text.find_last_of("\r\n", offset))});
        }
        ++line;
    }
}

} // namespace

const WrittenBranch* WrittenOutline::branch_at(int line) const {
    int index =
        static_cast<int>(std::ranges::lower_bound(branches, line, {}, &WrittenBranch::line) - branches.begin()) - 1;
    while (index >= 0 && branches[index].end_line < line)
        index = branches[index].outer;
    return index >= 0 ? &branches[index] : nullptr;
}

WrittenOutline outline_of_text(std::string_view text) {
    WrittenOutline outline;
    std::vector<CToken> tokens = c_tokens(text);
    std::erase_if(tokens, [&](const CToken& token) {
        if (token.kind == CToken::Kind::comment)
            add_tool_comment(text, token, outline);
        return token.kind == CToken::Kind::comment;
    });
    BranchReader(outline).read(tokens);
    std::erase_if(tokens, [](const CToken& token) { return token.is_in_directive; });
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const auto kernel = is_kernel_keyword(tokens[at].text) ? kernel_at(tokens, at) : std::nullopt;
        const WrittenBranch* branch = kernel ? outline.branch_at(kernel->line) : nullptr;
        const bool is_known = kernel && !outline.kernels.empty() &&
                              outline.kernels.back().brace_line == kernel->brace_line &&
                              outline.kernels.back().name == kernel->name;
        if (kernel && !is_known && (branch == nullptr || !branch->is_dead))
            outline.kernels.push_back(*kernel);
    }
    return outline;
}

} // namespace clport
