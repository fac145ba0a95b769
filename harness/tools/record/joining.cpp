#include "tools/record/joining.hpp"

namespace clport {
namespace {

/// The first name that Clang's message quotes. One about a typedef quotes only types.
std::string clashing_name(const std::string& message) {
    const Strings parts = split(message, '\'');
    return parts.size() > 2 ? parts[1] : "";
}

std::string_view line_at(const Place& place, const RecordedProgram& program) {
    const auto all = lines(program.files.at(place.file).content);
    return place.line >= 1 && static_cast<std::size_t>(place.line) <= all.size() ? all[place.line - 1] : "";
}

/// The identifier that a finding points at.
std::string name_at(const Place& place, const RecordedProgram& program) {
    std::string_view rest = line_at(place, program);
    rest.remove_prefix(std::min<std::size_t>(place.column - 1, rest.size()));
    return {rest.begin(), std::ranges::find_if_not(rest, is_identifier_character)};
}

/// Whether `joining` gained something.
bool resolve(const Finding& clash, const LaidOutProgram& laid_out, Joining& joining) {
    const auto unit = laid_out.unit_of.find(clash.place.file);
    if (unit == laid_out.unit_of.end())
        return joining.read_once.insert(clash.place.file).second;
    const std::string name =
        contains(clash.message, "typedef") ? name_at(clash.place, laid_out.program) : clashing_name(clash.message);
    // Unless it is the unit's own, a function of conflicting type is linked, and renaming would leave it undefined.
    const bool is_linked =
        contains(clash.message, "conflicting") && !contains(line_at(clash.place, laid_out.program), "static");
    return !name.empty() && !is_linked && joining.renamed[unit->second].insert(name).second;
}

} // namespace

RecordedProgram lay_out_joined(const CapturedProgram& captured, const UserFiles& user_files, Inspector& inspector) {
    for (Joining joining;;) {
        LaidOutProgram laid_out = lay_out(captured, user_files, joining);
        const auto clashes =
            captured.units.size() > 1 ? inspector.clashes(laid_out.program, captured.device) : std::vector<Finding>();
        if (clashes.empty())
            return std::move(laid_out.program);
        if (std::ranges::count_if(clashes, [&](const Finding& clash) { return resolve(clash, laid_out, joining); }) ==
            0)
            throw InputError("its separately compiled sources cannot be joined into one: " + clashes.front().message);
    }
}

} // namespace clport
