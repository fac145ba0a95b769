#pragma once

// NumPy's .npy format. It needs nothing but the standard library.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clport {

/// Of one item of an array.
struct NpyType {
    /// NumPy's letter: 'b' for bool, 'i', 'u', 'f', 'c' for complex, or 'V' for records and other bytes.
    char kind = 'u';
    std::uint64_t size = 1;
    bool is_big_endian = false;
    bool has_fields = false;
};

struct NpyHeader {
    NpyType type;
    bool is_fortran_order = false;
    std::vector<std::uint64_t> shape;
    /// Where the array's bytes start in the file, and how many they are.
    std::uint64_t data_offset = 0;
    std::uint64_t data_size = 0;
};

/// No header is longer.
inline constexpr std::size_t max_npy_header_size = 1 << 16;

/// Reads the header at the start of a file. Throws std::invalid_argument, with the cause, for any other bytes.
NpyHeader parse_npy_header(std::string_view bytes);

/// What comes before the bytes of a little-endian array in C order.
std::string npy_header(char kind, std::size_t item_size, const std::vector<std::uint64_t>& shape);

} // namespace clport
