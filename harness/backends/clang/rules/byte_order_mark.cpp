#include "backends/clang/rule.hpp"

#include <clang/Basic/SourceManager.h>

namespace clport::byte_order_mark_rule {
namespace {

using namespace clang;

void report(Lint& lint, const std::string& file) {
    lint.report(Place{file, 1, 1},
                "the file starts with a byte order mark, which some compilers refuse, and all do once "
                "it follows other source",
                Basis::own_words)
        .hint = "save it as UTF-8 without one";
}

void check(Lint& lint) {
    for (const Segment& segment : lint.source().segments) {
        if (segment.had_byte_order_mark)
            report(lint, segment.file);
    }
    const SourceManager& sources = lint.parse().sources();
    for (const auto& [file, left_out] : lint.parse().user_files()) {
        if (std::string_view(sources.getBufferData(file)).starts_with(byte_order_mark))
            report(lint, lint.parse().place(sources.getLocForStartOfFile(file)).file);
    }
}

const Rule rule("byte-order-mark", {at_end(check)});

} // namespace
} // namespace clport::byte_order_mark_rule
