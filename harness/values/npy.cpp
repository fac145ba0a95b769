#include "values/npy.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <set>
#include <stdexcept>

namespace clport {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr int max_record_depth = 64;

[[noreturn]] void damaged() {
    throw std::invalid_argument("its .npy header is damaged");
}

std::uint64_t product(std::uint64_t size, const std::vector<std::uint64_t>& extents) {
    for (const std::uint64_t extent : extents) {
        if (__builtin_mul_overflow(size, extent, &size))
            damaged();
    }
    return size;
}

std::uint64_t take_number(std::string_view& text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc())
        damaged();
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return number;
}

/// From a name such as "<f4".
NpyType named_type(std::string_view name) {
    NpyType type{.is_big_endian = name.starts_with('>')};
    name.remove_prefix(std::min(name.find_first_not_of("<>|="), name.size()));
    if (name.empty() || std::string_view("biufcSV").find(name.front()) == std::string_view::npos)
        throw std::invalid_argument("it holds an array of something other than numbers");
    type.kind = name.front() == 'S' ? 'V' : name.front();
    name.remove_prefix(1);
    type.size = take_number(name);
    const std::uint64_t part = type.kind == 'c' ? type.size / 2 : type.size;
    const bool is_float = type.kind == 'f' || type.kind == 'c';
    const bool is_number =
        std::has_single_bit(type.size) && part >= (is_float ? 2U : 1U) && part <= (is_float ? 16U : 8U);
    if (!name.empty() || (type.kind != 'V' && !is_number))
        damaged();
    return type;
}

/// Reads the Python dict that a header holds.
class DictReader {
public:
    explicit DictReader(std::string_view text) : rest_(text) {}

    NpyHeader read() {
        NpyHeader header;
        std::set<std::string_view> keys;
        for (expect("{"); !take("}"); take(",")) {
            const std::string_view key = quoted();
            expect(":");
            if (key == "descr")
                header.type = type(0);
            else if (key == "shape")
                header.shape = shape();
            else if (key == "fortran_order")
                header.is_fortran_order = boolean();
            else
                damaged();
            keys.insert(key);
        }
        if (keys.size() < 3)
            damaged();
        header.data_size = product(header.type.size, header.shape);
        return header;
    }

private:
    bool take(std::string_view token) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
        const bool is_next = rest_.starts_with(token);
        rest_.remove_prefix(is_next ? token.size() : 0);
        return is_next;
    }

    void expect(std::string_view token) {
        if (!take(token))
            damaged();
    }

    bool boolean() {
        if (take("True"))
            return true;
        expect("False");
        return false;
    }

    std::string_view quoted() {
        const bool is_single = take("'");
        if (!is_single)
            expect("\"");
        const std::string_view text = rest_.substr(0, rest_.find(is_single ? '\'' : '"'));
        rest_.remove_prefix(std::min(text.size() + 1, rest_.size()));
        return text;
    }

    std::vector<std::uint64_t> shape() {
        std::vector<std::uint64_t> extents;
        for (expect("("); !take(")"); take(",")) {
            extents.push_back(take_number(rest_));
            // Python 2 wrote an L after each number.
            take("L");
        }
        return extents;
    }

    /// A name, or a list of fields, among which padding is one without a name.
    NpyType type(int depth) {
        if (!take("["))
            return named_type(quoted());
        NpyType record{.kind = 'V', .size = 0, .has_fields = true};
        for (; !take("]"); take(",")) {
            if (depth == max_record_depth || __builtin_add_overflow(record.size, field_size(depth + 1), &record.size))
                damaged();
        }
        return record;
    }

    std::uint64_t field_size(int depth) {
        expect("(");
        quoted();
        expect(",");
        const std::uint64_t size = type(depth).size;
        const std::vector<std::uint64_t> extents = take(",") ? shape() : std::vector<std::uint64_t>();
        expect(")");
        return product(size, extents);
    }

    std::string_view rest_;
};

} // namespace

NpyHeader parse_npy_header(std::string_view bytes) {
    if (bytes.starts_with("PK"))
        throw std::invalid_argument("it is a .npz archive; save the one array with np.save");
    if (!bytes.starts_with(magic) || bytes.size() < magic.size() + 6)
        throw std::invalid_argument("it is not a .npy file");
    const char version = bytes[magic.size()];
    if (version < 1 || version > 3)
        throw std::invalid_argument("its version of the .npy format is not 1, 2 or 3");
    const std::size_t length_at = magic.size() + 2;
    const std::size_t text_at = length_at + (version == 1 ? 2 : 4);
    std::size_t length = 0;
    for (std::size_t at = text_at; at-- > length_at;)
        length = length << 8 | static_cast<unsigned char>(bytes[at]);
    if (text_at + length > max_npy_header_size)
        throw std::invalid_argument("its .npy header is damaged, or longer than 64 KiB");
    if (text_at + length > bytes.size())
        damaged();

    NpyHeader header = DictReader(bytes.substr(text_at, length)).read();
    header.data_offset = text_at + length;
    return header;
}

std::string npy_header(char kind, std::size_t item_size, const std::vector<std::uint64_t>& shape) {
    std::string text = "{'descr': '";
    text += item_size == 1 ? '|' : '<';
    text += kind + std::to_string(item_size) + "', 'fortran_order': False, 'shape': (";
    for (const std::uint64_t extent : shape)
        text += std::to_string(extent) + ",";
    text += "), }";
    // The format wants the data to start at a multiple of 64 bytes.
    text.append(63 - (magic.size() + 4 + text.size()) % 64, ' ');
    text += '\n';
    const std::string version_and_length{1, 0, static_cast<char>(text.size() & 0xFF),
                                         static_cast<char>(text.size() >> 8)};
    return std::string(magic) + version_and_length + text;
}

} // namespace clport
