#include "tools/record/user_files.hpp"

#include "formats/embedded/host/host_file.hpp"
#include "formats/source/source_assembly.hpp"
#include "support/error.hpp"
#include "tools/record/destination.hpp"

#include <deque>

namespace clport {
namespace {

/// The search is a convenience, and must stay quick when the application ran in a home folder.
constexpr std::size_t max_entries_under_root = 50'000;
constexpr std::uintmax_t max_file_size = 8 << 20;
constexpr std::uintmax_t max_bytes_read = 128 << 20;
/// A shorter file could be part of a source by chance.
constexpr std::size_t min_text_size = 16;

bool has_source_extension(const fs::path& file) {
    static const Strings known{".cl", ".ocl", ".opencl", ".clh", ".clc", ".h", ".inc"};
    return contains(known, lower(file.extension().string()));
}

bool is_copy_in_build_folder(const std::string& file) {
    std::error_code unreadable;
    for (fs::path folder = fs::path(file).parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        if (fs::exists(folder / "CMakeCache.txt", unreadable))
            return true;
    }
    return false;
}

std::string with_plain_line_ends(std::string text) {
    if (text.starts_with(byte_order_mark))
        text.erase(0, byte_order_mark.size());
    return replace_all(std::move(text), "\r\n", "\n");
}

/// The start and the end of the lines that hold `part` and nothing else.
std::optional<std::pair<std::size_t, std::size_t>> find_lines(std::string_view text, std::string_view part) {
    for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) {
        const std::size_t start = text.rfind('\n', at) + 1;
        const std::size_t end = std::min(text.find('\n', at + part.size()), text.size() - 1) + 1;
        const bool continues_a_line = text.substr(0, start).ends_with("\\\n");
        if (trim(text.substr(start, end - start)).size() == part.size() && !continues_a_line)
            return std::pair(start, end);
    }
    return std::nullopt;
}

} // namespace

UserFiles::UserFiles(const std::vector<CapturedProgram>& programs, const Strings& command) {
    std::vector<fs::path> roots;
    for (const std::string& word : command) {
        const fs::path path = normal_path(word.starts_with('-') ? word.substr(word.find('=') + 1) : word);
        if (std::error_code no_path; fs::exists(path, no_path))
            append(roots, {path, fs::is_directory(path) ? path : path.parent_path()});
    }
    add_once(roots, fs::current_path());
    for (const CapturedProgram& program : programs) {
        add_once(roots, program.working_folder);
        add_once(roots, fs::path(program.executable).parent_path());
        for (const CapturedUnit& unit : program.units) {
            source_sizes_.insert(unit.source.size());
            for (const std::string& folder : unit.include)
                add_once(roots, folder);
        }
    }
    for (const fs::path& root : std::vector(roots)) {
        if (std::error_code unreadable; fs::exists(root / "CMakeCache.txt", unreadable))
            add_once(roots, root.parent_path());
    }
    for (const fs::path& root : roots)
        search(root);
    std::stable_partition(candidates_.begin(), candidates_.end(),
                          [](const Candidate& candidate) { return !is_copy_in_build_folder(candidate.file.origin); });
    std::stable_sort(candidates_.begin(), candidates_.end(),
                     [](const Candidate& a, const Candidate& b) { return a.text.size() > b.text.size(); });
}

/// Breadth first, so that the limit costs the deepest files.
void UserFiles::search(const fs::path& root) {
    std::deque<fs::path> pending{root};
    std::error_code error;
    for (std::size_t entries = 0; !pending.empty() && entries < max_entries_under_root;
         pending.pop_front(), ++entries) {
        const fs::path path = pending.front();
        if (!visited_.insert(path).second)
            continue;
        if (fs::is_regular_file(path, error)) {
            consider(path);
            consider_host(path);
        }
        const bool is_system = path == "/proc" || path == "/sys" || path == "/dev";
        if (is_system || (path != root && fs::is_symlink(path, error)) || fs::exists(path / manifest_name, error))
            continue;
        std::set<fs::path> children;
        for (fs::directory_iterator next(path, error); next != fs::directory_iterator(); next.increment(error)) {
            if (!next->path().filename().string().starts_with('.'))
                children.insert(next->path());
        }
        pending.insert(pending.end(), children.begin(), children.end());
    }
}

void UserFiles::consider(const fs::path& file) {
    std::error_code unreadable;
    const std::uintmax_t size = fs::file_size(file, unreadable);
    if (size > max_file_size || bytes_read_ > max_bytes_read ||
        !(has_source_extension(file) || source_sizes_.contains(size)))
        return;
    bytes_read_ += size;
    try {
        std::string content = read_bytes(file);
        std::string text(trim(unwrap_raw_strings(with_plain_line_ends(content))));
        if (text.size() >= min_text_size)
            candidates_.push_back({{std::move(content), file.string()}, std::move(text)});
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): what we cannot read, the application did not
    }
}

void UserFiles::consider_host(const fs::path& file) {
    std::error_code unreadable;
    const std::uintmax_t size = fs::file_size(file, unreadable);
    if (embedded::host_language(file) == nullptr || size > max_file_size || host_bytes_read_ > max_bytes_read)
        return;
    host_bytes_read_ += size;
    if (!embedded::holds_kernels(file) || is_copy_in_build_folder(file))
        return;
    const std::shared_ptr<const embedded::HostFile> host = embedded::read_host_file(file);
    for (const embedded::HostString& string : host->strings) {
        for (const embedded::EmbeddedKernel& kernel : string.kernels)
            add_once(hosts_by_kernel_[kernel.name], file.string());
    }
}

Strings UserFiles::hosts_defining(const Strings& kernels) const {
    Strings hosts;
    for (const std::string& kernel : kernels) {
        if (const auto found = hosts_by_kernel_.find(kernel); found != hosts_by_kernel_.end())
            append(hosts, found->second);
    }
    return hosts;
}

std::vector<SourcePiece> UserFiles::split(const std::string& source) const {
    std::vector<SourcePiece> pieces{{with_plain_line_ends(source), ""}};
    for (const Candidate& candidate : candidates_) {
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            const auto found = pieces[i].origin.empty() ? find_lines(pieces[i].content, candidate.text) : std::nullopt;
            if (!found)
                continue;
            const SourcePiece after{pieces[i].content.substr(found->second), ""};
            pieces[i].content.resize(found->first);
            pieces.insert(pieces.begin() + static_cast<std::ptrdiff_t>(i) + 1, {candidate.file, after});
        }
    }
    if (pieces.size() == 1)
        return {{source, ""}};
    std::erase_if(pieces, [](const SourcePiece& piece) { return trim(piece.content).empty(); });
    return pieces;
}

} // namespace clport
