#include "formats/embedded/holes.hpp"

namespace clport::embedded {
namespace {

bool starts_branches(const Hole& hole) {
    return hole.kind == HoleKind::branch || hole.kind == HoleKind::rare_branch;
}

bool continues_branches(const Hole& hole) {
    return hole.kind == HoleKind::next_branch || hole.kind == HoleKind::last_branch;
}

} // namespace

MappedText with_closed_branches(const MappedText& text) {
    const std::vector<Hole> holes = holes_in(text.text);
    int depth = 0;
    bool is_closed = true;
    for (const Hole& hole : holes) {
        is_closed = is_closed && (depth > 0 || !(continues_branches(hole) || hole.kind == HoleKind::end));
        depth += starts_branches(hole) ? 1 : hole.kind == HoleKind::end ? -1 : 0;
    }
    if (is_closed && depth == 0)
        return text;
    MappedText result;
    std::size_t at = 0;
    for (const Hole& hole : holes) {
        result.add(text, at, hole.is_value() || hole.kind == HoleKind::file ? hole.end : hole.begin);
        at = hole.end;
    }
    result.add(text, at);
    return result;
}

MappedText filled(const MappedText& text, const HoleValues& values) {
    enum class State { taking, waiting, done };
    std::vector<State> open{State::taking};
    MappedText result;
    std::size_t at = 0;
    for (const Hole& hole : holes_in(text.text)) {
        const bool is_taking = open.back() == State::taking;
        if (is_taking)
            result.add(text, at, hole.begin);
        at = hole.end;
        const auto value = values.find(hole.name);
        const bool holds = value != values.end() ? value->second != "0" : hole.kind != HoleKind::rare_branch;
        const State tested = holds ? State::taking : State::waiting;
        if (hole.is_value() && is_taking && value != values.end())
            result.add(value->second, text.origins[hole.begin]);
        else if (starts_branches(hole))
            open.push_back(is_taking ? tested : State::done);
        else if (continues_branches(hole) && open.size() > 1)
            open.back() = open.back() == State::waiting ? tested : State::done;
        else if (hole.kind == HoleKind::end && open.size() > 1)
            open.pop_back();
    }
    result.add(text, at);
    return result;
}

HoleValues branches_to(std::string_view text, std::size_t offset) {
    std::vector<std::vector<std::string>> open;
    for (const Hole& hole : holes_in(text.substr(0, offset))) {
        if (starts_branches(hole))
            open.push_back({hole.name});
        else if (continues_branches(hole) && !open.empty())
            open.back().push_back(hole.name);
        else if (hole.kind == HoleKind::end && !open.empty())
            open.pop_back();
    }
    HoleValues values;
    for (const std::vector<std::string>& names : open) {
        for (const std::string& name : names)
            values[name] = &name == &names.back() ? "1" : "0";
    }
    values.erase("");
    return values;
}

} // namespace clport::embedded
