#include "formats/embedded/stated_pieces.hpp"

#include "formats/embedded/host/host_file.hpp"
#include "formats/embedded/pieces.hpp"
#include "formats/source/source_assembly.hpp"
#include "formats/source/source_text.hpp"

#include <memory>

namespace clport::embedded {

bool names_string(const TomlValue& value) {
    return !split_piece(value.string()).string.empty();
}

std::string existing_piece(const TomlValue& value) {
    if (!names_string(value))
        return value.existing_path();
    const PieceName piece = split_piece(value.path());
    if (std::error_code ignored; !fs::exists(piece.file, ignored))
        value.fail("'" + split_piece(value.string()).file + "' does not exist; paths are relative to this file");
    const std::shared_ptr<const HostFile> host = require_host_file(piece.file);
    const HostString* string = host->find(piece.string);
    if (string == nullptr)
        value.fail(unknown_name("string", piece.string, host->program_names()));
    return piece_name(piece.file, string->name);
}

Strings programs_in(const fs::path& file) {
    if (!holds_kernels(file))
        return {file};
    Strings pieces = read_host_file(file)->program_names();
    for (std::string& piece : pieces)
        piece = piece_name(file, piece);
    return pieces;
}

bool is_named_host_file(const fs::path& file) {
    return holds_kernels(file) && unwrap_raw_strings(text_or_nothing(file)) == text_or_nothing(file);
}

std::string string_of_case(const std::string& piece, const Case& one) {
    const PieceName name = split_piece(piece);
    if (!name.string.empty() || !is_named_host_file(name.file))
        return name.string;
    const std::shared_ptr<const HostFile> host = require_host_file(name.file);
    Strings fitting;
    for (const HostString& string : host->strings) {
        if (string.is_program() && !one.steps.empty() &&
            std::ranges::count(string.kernels, one.steps.front().kernel.text, &EmbeddedKernel::name) > 0)
            fitting.push_back(string.name);
    }
    if (fitting.empty())
        fitting = host->program_names();
    if (fitting.size() != 1) {
        throw InputError(one.program.place, fitting.empty() ? "no string of that file is a whole program"
                                                            : "say which string is meant, as in \"FILE#" + fitting[0] +
                                                                  "\": " + in_prose(fitting));
    }
    return fitting[0];
}

bool lacks_kernel_of(const Program& program, const Case& one) {
    if (program.string.empty() || one.steps.empty())
        return false;
    const std::shared_ptr<const HostFile> host = read_host_file(program.sources.back());
    return std::ranges::none_of(host->find(program.string)->kernels, [&](const EmbeddedKernel& kernel) {
        return kernel.name == one.steps.front().kernel.text || contains(kernel.name, "{");
    });
}

} // namespace clport::embedded
