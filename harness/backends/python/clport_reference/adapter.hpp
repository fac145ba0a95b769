// Compiled after a user's C++ reference, whose name is in CLPORT_FUNCTION. It tells cpp.py the types of the function's
// parameters, and calls it.

#include <cstddef>
#include <exception>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

namespace clport_adapter {

struct Slot {
    /// NumPy's letter, with 'V' for what is no number.
    char kind;
    bool is_buffer;
    std::size_t item_size;
    void* data;
    std::size_t size;
};

template <class Item>
constexpr Slot slot_of(bool is_buffer) {
    if constexpr (std::is_void_v<Item>) {
        return {'V', is_buffer, 0, nullptr, 0};
    } else {
        constexpr char number = std::is_floating_point_v<Item> ? 'f' : std::is_signed_v<Item> ? 'i' : 'u';
        return {std::is_arithmetic_v<Item> ? number : 'V', is_buffer, sizeof(Item), nullptr, 0};
    }
}

template <class Value>
struct Parameter {
    static constexpr Slot slot = slot_of<Value>(false);
    static const Value& from(const Slot& given) { return *static_cast<const Value*>(given.data); }
};

template <class Item>
struct Parameter<Item*> {
    static constexpr Slot slot = slot_of<Item>(true);
    static Item* from(const Slot& given) { return static_cast<Item*>(given.data); }
};

template <class Item>
struct Parameter<std::span<Item>> {
    static constexpr Slot slot = slot_of<Item>(true);
    static std::span<Item> from(const Slot& given) {
        return {static_cast<Item*>(given.data), given.size / sizeof(Item)};
    }
};

template <class... Types>
int count(void (*)(Types...)) {
    return sizeof...(Types);
}

template <class... Types>
void describe(void (*)(Types...), Slot* slots) {
    ((*slots++ = Parameter<std::remove_cvref_t<Types>>::slot), ...);
}

template <class... Types>
void call(void (*function)(Types...), const Slot* slots) {
    [&]<std::size_t... positions>(std::index_sequence<positions...>) {
        function(Parameter<std::remove_cvref_t<Types>>::from(slots[positions])...);
    }(std::index_sequence_for<Types...>());
}

} // namespace clport_adapter

extern "C" int clport_parameter_count() {
    return clport_adapter::count(&CLPORT_FUNCTION);
}

extern "C" void clport_describe(clport_adapter::Slot* slots) {
    clport_adapter::describe(&CLPORT_FUNCTION, slots);
}

/// The message of what the function throws; null if it returns.
extern "C" const char* clport_call(const clport_adapter::Slot* slots) {
    static std::string message;
    try {
        clport_adapter::call(&CLPORT_FUNCTION, slots);
        return nullptr;
    } catch (const std::exception& error) {
        message = error.what();
        return message.c_str();
    }
}
