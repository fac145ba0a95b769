#include "formats/embedded/pieces.hpp"

#include "formats/embedded/host/host_file.hpp"
#include "formats/embedded/literals.hpp"
#include "formats/embedded/templates.hpp"
#include "formats/source/source_assembly.hpp"
#include "formats/source/source_text.hpp"

#include <memory>

namespace clport::embedded {

PieceName split_piece(const std::string& piece) {
    const std::size_t mark = piece.rfind('#');
    if (mark == std::string::npos || contains(piece.substr(mark), "/") || contains(piece.substr(mark), ".") ||
        host_language(piece.substr(0, mark)) == nullptr)
        return {piece};
    return {piece.substr(0, mark), piece.substr(mark + 1)};
}

std::string piece_name(const std::string& file, const std::string& string) {
    return string.empty() ? file : file + "#" + string;
}

Strings pieces_of(const Program& program) {
    Strings pieces = program.preludes;
    append(pieces, program.sources);
    pieces.back() = piece_name(pieces.back(), program.string);
    return pieces;
}

void set_sources(Program& program, const Strings& pieces) {
    program.sources = pieces;
    if (std::ranges::all_of(pieces, [](const std::string& piece) { return split_piece(piece).string.empty(); }))
        return;
    program.preludes.insert(program.preludes.end(), pieces.begin(), pieces.end() - 1);
    program.sources = {split_piece(pieces.back()).file};
    program.string = split_piece(pieces.back()).string;
}

std::optional<MappedText> embedded_text(const PieceName& piece, std::string_view file_text) {
    if (!piece.string.empty()) {
        const std::shared_ptr<const HostFile> host = require_host_file(piece.file);
        if (const HostString* string = host->find(piece.string))
            return string->text;
        throw InputError({piece.file}, unknown_name("string", piece.string, host->program_names()));
    }
    if (const std::optional<MappedText> unwrapped = unwrapped_text(file_text))
        return with_template_holes(*unwrapped);
    return may_be_template(file_text) ? std::optional(with_template_holes(whole_text(file_text))) : std::nullopt;
}

MappedText piece_text(const std::string& piece) {
    const PieceName name = split_piece(piece);
    const std::string text = name.string.empty() ? unwrap_raw_strings(text_or_nothing(name.file)) : "";
    std::optional<MappedText> embedded = embedded_text(name, text);
    return embedded ? std::move(*embedded) : whole_text(text);
}

} // namespace clport::embedded
