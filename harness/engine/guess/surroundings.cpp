#include "engine/guess/surroundings.hpp"

#include "formats/embedded/kernel_heads.hpp"
#include "formats/embedded/pieces.hpp"
#include "formats/source/folder_scan.hpp"
#include "formats/source/source_text.hpp"
#include "platform/files/glob.hpp"
#include "platform/files/unsaved_files.hpp"
#include "platform/installation.hpp"

#include <set>
#include <span>

namespace clport::guess {
namespace {

bool is_header(const fs::path& file) {
    return is_among(file.extension().string(), ".h .hpp .clh .inc");
}

bool is_for_host_alone(std::string_view text) {
    static const Strings signs{"namespace ", "template <", "template<", "std::", "cl_mem", "FILE *", "FILE*"};
    return !contains(text, "__OPENCL_") &&
           std::ranges::any_of(signs, [&](const std::string& sign) { return contains(text, sign); });
}

} // namespace

std::size_t steps_between(const fs::path& from, const fs::path& to) {
    const fs::path way = to.lexically_relative(from);
    return way == "." ? 0 : std::distance(way.begin(), way.end());
}

std::string runtime_folder_with(const std::string& header) {
    Strings patterns;
    for (const std::string& folder : split(environment("PYTHONPATH"), ':'))
        patterns.push_back(folder);
    const std::string home = environment("HOME");
    for (const std::string& prefix :
         {fs::path(environment("CLPORT_PYTHON")).parent_path().parent_path().string(), environment("VIRTUAL_ENV"),
          environment("CONDA_PREFIX"), home.empty() ? "" : home + "/.local", std::string("/usr/local"),
          std::string("/usr")})
        patterns.push_back(prefix.empty() ? "" : prefix + "/lib*/python3*/*-packages");
    std::erase(patterns, "");
    for (const std::string& pattern : header.starts_with("pyopencl") ? patterns : Strings()) {
        for (const fs::path& file : glob(pattern + "/pyopencl/cl/" + header, fs::current_path()))
            return file.string().substr(0, file.string().size() - header.size() - 1);
    }
    return "";
}

Surroundings::Surroundings(std::vector<fs::path> files) : files_(std::move(files)) {}

std::shared_ptr<const Unit> Surroundings::unit(const std::string& piece) const {
    {
        const std::lock_guard lock(units_mutex_);
        if (const auto known = units_.find(piece); known != units_.end())
            return known->second;
    }
    auto read = std::make_shared<const Unit>(embedded::split_piece(piece).file, embedded::piece_text(piece));
    const std::lock_guard lock(units_mutex_);
    return units_.try_emplace(piece, std::move(read)).first->second;
}

std::string Surroundings::piece_named(const std::string& name, const fs::path& host) const {
    if (!embedded::split_piece(name).string.empty())
        return name;
    const fs::path written = fs::path(name).lexically_normal();
    const auto [first, last] = by_stem_.equal_range(written.stem());
    // The file whose path ends most like the name, and of those the nearest.
    std::pair<std::size_t, std::size_t> best;
    std::string piece;
    for (auto entry = first; entry != last; ++entry) {
        const fs::path& file = entry->second;
        if (written.has_extension() ? file.extension() != written.extension() : !is_kernel_file(file))
            continue;
        const bool has_folder =
            written.has_parent_path() && file.parent_path().filename() == written.parent_path().filename();
        const std::pair<std::size_t, std::size_t> cost(has_folder ? 0 : 1, steps_between(host, file));
        if (piece.empty() || cost < best) {
            best = cost;
            piece = file;
        }
    }
    if (piece.empty() && is_kernel_file(written) && is_file(normal_path(written, host.parent_path())))
        return normal_path(written, host.parent_path());
    return piece;
}

void Surroundings::read_hosts() const {
    for (const fs::path& file : files_) {
        if (is_kernel_file(file) || is_header(file))
            by_stem_.emplace(file.stem(), file);
        if (embedded::HostHints hints = embedded::read_hints(file); !hints.file.empty())
            hints_.push_back(std::move(hints));
    }
    for (const embedded::HostHints& hints : hints_) {
        for (const embedded::HostMacro& macro : hints.macros)
            settings_[macro.name].push_back({&hints, &macro});
        for (const embedded::HostJoin& written : hints.joins) {
            Join join{.place = written.place, .is_sum = written.is_sum};
            for (const std::string& name : written.pieces)
                add_once(join.pieces, piece_named(name, hints.file));
            std::erase(join.pieces, "");
            if (join.pieces.size() > 1 || (join.is_sum && !join.pieces.empty()))
                joins_.push_back(std::move(join));
        }
    }
}

const std::vector<embedded::HostHints>& Surroundings::hints() const {
    std::call_once(hosts_read_, [&] { read_hosts(); });
    return hints_;
}

const std::vector<Join>& Surroundings::joins() const {
    hints();
    return joins_;
}

const std::vector<MacroSetting>& Surroundings::settings_of(const std::string& macro) const {
    static const std::vector<MacroSetting> none;
    hints();
    const auto found = settings_.find(macro);
    return found == settings_.end() ? none : found->second;
}

void Surroundings::index_providers() const {
    std::set<std::string> pieces;
    std::set<fs::path> kernel_folders;
    for (const fs::path& file : files_) {
        if (is_kernel_file(file) || file.extension() == ".clh") {
            pieces.insert(file);
            kernel_folders.insert(file.parent_path());
        }
    }
    std::set<std::string> joined;
    for (const Join& join : joins())
        joined.insert(join.pieces.begin(), join.pieces.end());
    for (const fs::path& file : files_) {
        if (is_header(file) && (kernel_folders.contains(file.parent_path()) || joined.contains(file)) &&
            !is_for_host_alone(text_or_nothing(file)))
            pieces.insert(file);
    }
    for (const embedded::HostHints& each : hints())
        pieces.insert(each.fragments.begin(), each.fragments.end());
    for (const std::string& piece : pieces) {
        const std::shared_ptr<const Unit> read = unit(piece);
        const bool has_kernels = read->mentions("__kernel") || read->mentions("kernel");
        for (const Directive& directive :
             embedded::split_piece(piece).string.empty() ? std::span<const Directive>() : read->directives) {
            if (directive.name == "pragma" && directive.operands.size() > 2 && directive.operands[1].is("EXTENSION"))
                providers_[std::string(directive.operands[2].text)].push_back({piece});
        }
        // A preamble of nothing but #define lines gives its macros one by one, as options do.
        const auto is_macro = [](const Declaration& each) { return each.kind == Declaration::Kind::macro; };
        if (!embedded::split_piece(piece).string.empty() && std::ranges::all_of(read->declarations, is_macro))
            continue;
        for (const Declaration& declaration : read->declarations) {
            if (declaration.kind == Declaration::Kind::local)
                continue;
            std::vector<Provider>& known = providers_[std::string(declaration.name)];
            if (known.empty() || known.back().piece != piece)
                known.push_back({piece, is_macro(declaration), has_kernels});
        }
    }
}

const std::vector<Provider>& Surroundings::providers_of(std::string_view name) const {
    static const std::vector<Provider> none;
    std::call_once(providers_indexed_, [&] { index_providers(); });
    const auto found = providers_.find(name);
    return found == providers_.end() ? none : found->second;
}

Strings Surroundings::folders_with(const std::string& header, const fs::path& source) const {
    Strings folders;
    const std::string ending = "/" + header;
    for (const fs::path& file : files_) {
        if (file.native().ends_with(ending))
            folders.push_back(file.native().substr(0, file.native().size() - ending.size()));
    }
    std::ranges::stable_sort(folders, {}, [&](const std::string& folder) { return steps_between(source, folder); });
    return folders;
}

} // namespace clport::guess
