#include "backends/simulator/builtins/builtins.hpp"

namespace clport::simulator {

std::vector<Type> Call::types() const {
    std::vector<Type> types;
    types.reserve(operands.size());
    for (const Operand& operand : operands)
        types.push_back(operand.type);
    return types;
}

Routine Call::routine(decltype(Routine::run) run, int mode, Routine::Party party) const {
    return {name, values(), result, party, run, mode};
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
    const bool has_it = text.starts_with(prefix);
    text.remove_prefix(has_it ? prefix.size() : 0);
    return has_it;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
    const bool has_it = text.ends_with(suffix);
    text.remove_suffix(has_it ? suffix.size() : 0);
    return has_it;
}

Lanes lower_builtin(Emitter& emitter, const Call& call) {
    for (const auto lower : {lower_work_item, lower_synchronisation, lower_conversion, lower_relational, lower_atomic,
                             lower_collective, lower_image, lower_printf, lower_geometric, lower_integer, lower_math}) {
        if (Lowered lanes = lower(emitter, call))
            return std::move(*lanes);
    }
    if (call.name.find("pipe") != std::string::npos)
        throw Unsupported("pipes");
    if (call.name.starts_with("__enqueue_kernel") || call.name.starts_with("ndrange_") ||
        call.name == "get_default_queue")
        throw Unsupported("device enqueue");
    throw Unsupported("a call of '" + call.name + "', which has no body and is no built-in that it knows");
}

} // namespace clport::simulator
