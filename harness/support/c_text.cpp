#include "support/c_text.hpp"

#include "support/text.hpp"

namespace clport {

bool has_word(std::string_view text, std::string_view word) {
    for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || !is_identifier_character(text[at - 1])) &&
            (end == text.size() || !is_identifier_character(text[end])))
            return true;
    }
    return false;
}

std::string_view directive_operand(std::string_view line, std::string_view directive) {
    line = trim(line);
    if (!line.starts_with('#'))
        return {};
    line = trim(line.substr(1));
    return line.starts_with(directive) ? trim(line.substr(directive.size())) : std::string_view();
}

std::string_view include_operand(std::string_view line) {
    return directive_operand(line, "include");
}

std::string_view included_name(std::string_view operand) {
    if (!operand.starts_with('"') && !operand.starts_with('<'))
        return {};
    const std::size_t end = operand.find(operand[0] == '"' ? '"' : '>', 1);
    return end == std::string_view::npos ? std::string_view() : operand.substr(1, end - 1);
}

} // namespace clport
