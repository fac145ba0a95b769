#include "values/npy.hpp"

#include <gmock/gmock.h>

namespace clport {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string with_text(const std::string& text) {
    return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(text.size()) + '\0' + text;
}

TEST(Npy, AWrittenHeaderReadsBack) {
    const std::string bytes = npy_header('f', 4, {5, 3});
    const NpyHeader header = parse_npy_header(bytes);
    EXPECT_EQ(header.type.kind, 'f');
    EXPECT_THAT(header.shape, ElementsAre(5, 3));
    EXPECT_EQ(header.data_size, 60);
    EXPECT_EQ(header.data_offset, bytes.size());
    EXPECT_EQ(header.data_offset % 64, 0);
}

TEST(Npy, EveryPrefixOfAHeaderIsRefused) {
    const std::string bytes = npy_header('u', 1, {7});
    for (std::size_t size = 0; size < bytes.size(); ++size)
        EXPECT_THROW(parse_npy_header(bytes.substr(0, size)), std::invalid_argument);
}

TEST(Npy, WhatIsNoArrayOfNumbersIsRefused) {
    const auto refuses = [](const std::string& descr, const std::string& shape, const std::string& cause) {
        const std::string bytes = with_text("{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}");
        EXPECT_THAT([&] { parse_npy_header(bytes); }, ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
    };
    refuses("'|O'", "(1,)", "other than numbers");
    refuses("[('a', '|O')]", "(1,)", "other than numbers");
    refuses("[('a', '<f4')", "(1,)", "damaged");
    refuses("'<i3'", "(1,)", "damaged");
    refuses("'<f4'", "(-1,)", "damaged");
    refuses("'<f4'", "(4294967296, 4294967296)", "damaged");
}

} // namespace
} // namespace clport
