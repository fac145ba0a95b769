#include "output/excerpts.hpp"

#include "model/json.hpp"
#include "output/run_folder.hpp"
#include "platform/installation.hpp"

#include <bit>
#include <limits>

namespace clport {
namespace {

constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

bool continues_character(char byte) {
    return std::countl_one(static_cast<unsigned char>(byte)) == 1;
}

/// The UTF-16 units in the first `bytes` bytes that `line` had in its file. There, U+FFFD was one byte.
int units_before(std::string_view line, std::int64_t bytes) {
    std::int64_t units = 0;
    while (bytes > 0 && !line.empty()) {
        const int size = std::max(1, std::countl_one(static_cast<unsigned char>(line.front())));
        bytes -= line.starts_with(replacement_character) ? 1 : size;
        units += size == 4 ? 2 : 1;
        line.remove_prefix(static_cast<std::size_t>(size));
    }
    return static_cast<int>(std::clamp<std::int64_t>(units + bytes, units, std::numeric_limits<int>::max() - 1));
}

bool lies_in(const fs::path& path, const fs::path& folder) {
    return *path.lexically_relative(folder).begin() != "..";
}

fs::path resolved(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(normal_path(path), error);
    return error ? normal_path(path) : real;
}

fs::path top_above(const fs::path& root) {
    if (const std::string workspace = environment("GITHUB_WORKSPACE"); !workspace.empty())
        return resolved(workspace);
    return checkout_above(root).value_or(lies_in(root, fs::current_path()) ? fs::current_path() : root);
}

} // namespace

std::string abridged(std::string_view text, std::size_t limit) {
    std::string whole = printable(text);
    if (whole.size() <= limit)
        return whole;
    std::size_t head = limit * 3 / 4;
    std::size_t tail = whole.size() - limit / 5;
    while (continues_character(whole[head]))
        --head;
    while (continues_character(whole[tail]))
        ++tail;
    return whole.substr(0, head) + " … " + whole.substr(tail);
}

Span span_of(const Results& results, const Place& place, int length) {
    // As it reads after a round through a results file, so that `clport report` agrees with the run.
    const Json text = source_line(results, place.file, place.line).value_or("");
    const auto line = Json::parse(json_text(text)).get<std::string>();
    const std::int64_t start = std::max(place.column, 1) - 1;
    return {units_before(line, start), units_before(line, start + std::max(length, 0))};
}

Repository::Repository(const Results& results) : root_(resolved(results.root)), top_(top_above(root_)) {}

fs::path Repository::path_of(const std::string& file) const {
    fs::path path = normal_path(file, root_);
    // A code host shows nothing at a link.
    for (const fs::path& name : {resolved(path), path}) {
        if (lies_in(name, top_))
            return name.lexically_relative(top_);
    }
    return path;
}

} // namespace clport
