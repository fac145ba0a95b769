#include "formats/source/source_assembly.hpp"

#include "formats/embedded/holes.hpp"
#include "formats/embedded/pieces.hpp"
#include "formats/piglit/piglit_sections.hpp"
#include "formats/source/source_text.hpp"
#include "platform/files/unsaved_files.hpp"

namespace clport {
namespace {

void blank(std::string& text, std::size_t at, std::size_t size) {
    text.replace(at, size, size, ' ');
}

/// The offset of the first character at or after `at` that is neither white space nor in a comment.
std::size_t skip_comments(std::string_view text, std::size_t at) {
    while ((at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos) {
        const bool is_block = text.substr(at, 2) == "/*";
        if (!is_block && text.substr(at, 2) != "//")
            return at;
        at = is_block ? text.find("*/", at + 2) : text.find_first_of("\r\n", at);
        if (at != std::string_view::npos && is_block)
            at += 2;
    }
    return text.size();
}

void blank_includes(std::string& text, const Strings& ignored) {
    for (const std::string_view line : lines(text)) {
        if (contains(ignored, included_name(include_operand(line)))) {
            const std::string_view operand = include_operand(line);
            blank(text, line.data() - text.data(), operand.data() + included_name(operand).size() + 2 - line.data());
        }
    }
}

} // namespace

std::string unwrap_raw_strings(std::string text) {
    for (std::size_t at = skip_comments(text, 0); text.compare(at, 2, "R\"") == 0;) {
        const std::size_t open = text.find('(', at);
        if (open == std::string::npos)
            break;
        const std::string closer = ")" + text.substr(at + 2, open - at - 2) + "\"";
        const std::size_t close = text.find(closer, open);
        if (close == std::string::npos)
            break;
        blank(text, at, open + 1 - at);
        blank(text, close, closer.size());
        at = skip_comments(text, close);
        if (at < text.size() && (text[at] == ';' || text[at] == ',')) {
            blank(text, at, 1);
            at = skip_comments(text, at);
        }
    }
    return text;
}

Source assemble_source(const Program& program) {
    Source source;
    for (const std::string& name : embedded::pieces_of(program)) {
        const embedded::PieceName piece = embedded::split_piece(name);
        const std::string& file = piece.file;
        refuse_stream(file);
        std::string text = piece.string.empty() ? unwrap_raw_strings(read_text(file)) : "";
        if (const auto taken = file.ends_with(".program_test") ? std::nullopt : embedded::embedded_text(piece, text)) {
            embedded::MappedText whole = embedded::filled(*taken, program.holes);
            blank_includes(whole.text, program.ignored_includes);
            embedded::append_mapped(source, file, whole);
            continue;
        }
        if (file.ends_with(".program_test"))
            text = piglit_source(text);
        if (!program.ignored_includes.empty())
            blank_includes(text, program.ignored_includes);
        const std::string* unsaved = unsaved_text(file);
        const bool had_mark =
            (unsaved != nullptr ? unsaved->size() : fs::file_size(file)) == text.size() + byte_order_mark.size();
        append_segment(source, file, text, had_mark);
    }
    return source;
}

} // namespace clport
