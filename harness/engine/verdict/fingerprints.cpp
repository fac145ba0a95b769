#include "engine/verdict/fingerprints.hpp"

#include <fmt/format.h>

namespace clport {

std::string Fingerprints::of(const Finding& finding, const Check& check) {
    const auto& [file, line, column] = finding.place;
    if (place_.second != line || place_.first != file) {
        place_ = {file, line};
        lines_.clear();
    }
    auto known = lines_.find(finding.rule);
    if (known == lines_.end()) {
        const std::string_view text = sources_.at(file, line);
        Line shared{HashPrefix(fmt::format("{}\n{}\n{}\n", finding.rule, relative_name(file, root_), squeezed(text))),
                    {0}};
        for (const char c : text)
            shared.offsets.push_back(shared.offsets.back() + (trim({&c, 1}).empty() ? 0 : 1));
        known = lines_.emplace(finding.rule, std::move(shared)).first;
    }
    const auto& [start, offsets] = known->second;
    const std::uint32_t offset = offsets[std::min<std::size_t>(std::max(column, 1), offsets.size()) - 1];
    // What goes wrong in a launch belongs to one case and one device, and so does a remark without a line.
    const bool is_local = check.stage == Stage::run || finding.rule == "wrong-result" || line == 0;
    return start.hash_with(
        fmt::format("{} {}\n{}{}", offset, sources_.repetition(file, line), is_local ? check.id : "", finding.trait));
}

} // namespace clport
