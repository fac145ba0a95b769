#include "values/npy.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <stdexcept>

namespace clport {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

[[noreturn]] void damaged() {
    throw std::invalid_argument("its .npy header is damaged");
}

void skip(std::string_view& text, std::string_view characters) {
    text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

std::uint64_t take_number(std::string_view& text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc())
        damaged();
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return number;
}

/// The rest of the header, a Python dict, from the value of `key` on.
std::string_view value_of(std::string_view header, std::string_view key) {
    const std::size_t at = header.find(key);
    if (at == std::string_view::npos)
        damaged();
    header.remove_prefix(at + key.size());
    skip(header, "'\"");
    skip(header, ": \t\n");
    return header;
}

void read_type(std::string_view text, NpyHeader& header) {
    if (text.starts_with('['))
        throw std::invalid_argument("it holds a structured array; save array.view(np.uint8), and name it in 'bytes'");
    skip(text, "'\"");
    header.is_big_endian = text.starts_with('>');
    skip(text, "<>|=");
    if (text.empty() || std::string_view("biufc").find(text.front()) == std::string_view::npos)
        throw std::invalid_argument("it holds an array of something other than numbers");
    header.kind = text.front();
    text.remove_prefix(1);
    header.item_size = take_number(text);
    const std::size_t part = header.kind == 'c' ? header.item_size / 2 : header.item_size;
    const bool is_float = header.kind == 'f' || header.kind == 'c';
    if (!std::has_single_bit(header.item_size) || part < (is_float ? 2U : 1U) || part > (is_float ? 16U : 8U))
        damaged();
}

void read_shape(std::string_view text, NpyHeader& header) {
    if (!text.starts_with('('))
        damaged();
    header.data_size = header.item_size;
    // Python 2 wrote an L after each number.
    for (skip(text, "( "); !text.starts_with(')'); skip(text, "L, ")) {
        header.shape.push_back(take_number(text));
        if (__builtin_mul_overflow(header.data_size, header.shape.back(), &header.data_size))
            damaged();
    }
}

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
    if (text_at + length > std::min(bytes.size(), max_npy_header_size))
        damaged();

    const std::string_view text = bytes.substr(text_at, length);
    NpyHeader header;
    header.data_offset = text_at + length;
    read_type(value_of(text, "descr"), header);
    header.is_fortran_order = value_of(text, "fortran_order").starts_with("True");
    read_shape(value_of(text, "shape"), header);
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
