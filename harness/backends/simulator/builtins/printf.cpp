#include "backends/simulator/builtins/builtins.hpp"
#include "backends/simulator/machine/machine.hpp"

#include <cstdio>

namespace clport::simulator {
namespace {

std::string string_at(Machine& machine, WorkItem& item, Slot pointer) {
    std::string text;
    for (Slot character;; ++pointer.bits) {
        machine.read(item, {pointer}, 1, {&character, 1});
        if (character.bits == 0)
            return text;
        text += static_cast<char>(character.bits);
    }
}

/// `format` is one conversion that C knows. What is longer than the buffer is cut off.
template <class T>
std::string formatted_by_c(const std::string& format, T value) {
    std::array<char, 1024> text{};
    std::snprintf(text.data(), text.size(), format.c_str(), value);
    return text.data();
}

std::string_view take_run(std::string_view& text, std::string_view characters) {
    const std::string_view run = text.substr(0, text.find_first_not_of(characters));
    text.remove_prefix(run.size());
    return run;
}

/// Takes what follows a "%" from `format`. Nothing if it does not suit the value.
std::optional<std::string> print_value(Machine& machine, WorkItem& item, std::string_view& format, const Value& value) {
    // Three digits each, since C makes all the padding that it is asked for.
    std::string start = "%" + std::string(take_run(format, "-+ #0"));
    start += take_run(format, "0123456789").substr(0, 3);
    if (take_prefix(format, "."))
        start += "." + std::string(take_run(format, "0123456789").substr(0, 3));
    if (take_prefix(format, "v"))
        take_run(format, "0123456789");
    const std::string_view length = take_run(format, "hlz");
    if (format.empty())
        return std::nullopt;
    const char letter = format.front();
    format.remove_prefix(1);
    const auto is_one_of = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    const unsigned width = std::min<unsigned>(value.type.bits, length == "hh" ? 8 : length == "h" ? 16 : 64);
    Strings lanes;
    for (const Register lane : value.lanes) {
        const Slot slot = item[lane];
        machine.require_defined(item, slot.doubt, "is printed");
        if (is_one_of("fFeEgGaA") && value.type.is_real())
            lanes.push_back(formatted_by_c(start + letter, real_value(slot.bits, value.type.bits)));
        else if (is_one_of("di"))
            lanes.push_back(formatted_by_c<long long>(start + "lld", sign_extended(slot.bits, width)));
        else if (is_one_of("ouxXp"))
            lanes.push_back(formatted_by_c<unsigned long long>(letter == 'p' ? "%#llx" : start + "ll" + letter,
                                                               slot.bits & low_bits(width)));
        else if (letter == 'c')
            lanes.push_back(formatted_by_c(start + 'c', static_cast<int>(slot.bits)));
        else if (letter == 's')
            lanes.push_back(formatted_by_c(start + 's', string_at(machine, item, slot).c_str()));
        else
            return std::nullopt;
    }
    return join(lanes, ",");
}

void run_printf(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    WorkItem& item = *party[0];
    const std::string whole = string_at(machine, item, item[routine.arguments[0].lanes[0]]);
    machine.spend(whole.size());
    std::string text;
    Slot& result = item[routine.result.lanes[0]] = {};
    std::size_t next = 1;
    for (std::string_view format = whole; !format.empty() && result.bits == 0;) {
        if (take_prefix(format, "%%")) {
            text += '%';
        } else if (take_prefix(format, "%")) {
            const auto value = next < routine.arguments.size()
                                   ? print_value(machine, item, format, routine.arguments[next++])
                                   : std::nullopt;
            text += value.value_or("");
            result.bits = value ? 0 : low_bits(32);
        } else {
            text += format.front();
            format.remove_prefix(1);
        }
    }
    machine.print(text);
}

} // namespace

Lowered lower_printf(Emitter& emitter, const Call& call) {
    return call.name == "printf" ? Lowered(emitter.call(call.routine(run_printf))) : std::nullopt;
}

} // namespace clport::simulator
