#include "formats/embedded/written_code.hpp"

#include "formats/embedded/host/host_file.hpp"
#include "formats/embedded/pieces.hpp"
#include "formats/source/source_assembly.hpp"
#include "formats/source/source_text.hpp"

#include <memory>
#include <set>

namespace clport::embedded {
namespace {

void write_at_origins(const MappedText& text, Strings& rows) {
    for (std::size_t at = 0; at < text.text.size(); ++at) {
        const auto [line, column, is_verbatim] = text.origins[at];
        if (!is_verbatim || text.text[at] == '\n' || text.text[at] == '\r')
            continue;
        rows.resize(std::max<std::size_t>(rows.size(), line));
        std::string& row = rows[line - 1];
        row.resize(std::max<std::size_t>(row.size(), column), ' ');
        row[column - 1] = text.text[at];
    }
}

} // namespace

std::optional<std::string> embedded_code(const fs::path& file) {
    Strings rows;
    if (holds_kernels(file)) {
        const std::shared_ptr<const HostFile> host = read_host_file(file);
        for (const HostString& string : host->strings) {
            if (string.is_program())
                write_at_origins(string.text, rows);
        }
    } else if (const auto text = embedded_text({file}, unwrap_raw_strings(text_or_nothing(file)))) {
        write_at_origins(*text, rows);
    } else {
        return std::nullopt;
    }
    return join(rows, "\n") + "\n";
}

WrittenOutline outline_of_file(const fs::path& file) {
    const std::optional<std::string> code = file.extension() == ".program_test" ? std::nullopt : embedded_code(file);
    WrittenOutline outline = outline_of_text(code ? *code : assemble_source({.sources = {file}}).text);
    if (!code || host_language(file) == nullptr)
        return outline;
    outline.kernels.clear();
    std::set<std::pair<int, int>> seen;
    const std::shared_ptr<const HostFile> host = read_host_file(file);
    for (const HostString& string : host->strings) {
        for (const EmbeddedKernel& kernel : string.is_part ? std::vector<EmbeddedKernel>() : string.kernels) {
            if (const int line = kernel.origin.line; seen.emplace(line, kernel.origin.column).second)
                outline.kernels.push_back({kernel.name, line, line, line});
        }
    }
    return outline;
}

} // namespace clport::embedded
