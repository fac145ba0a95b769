#include "platform/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

namespace clport {

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

std::size_t terminal_width(std::FILE* stream) {
    winsize size{};
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace clport
