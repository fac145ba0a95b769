#include "cli/command.hpp"
#include "output/terminal/terminal.hpp"

#include <cerrno>
#include <cstring>

namespace clport {

std::string version() {
    return CLPORT_VERSION;
}

} // namespace clport

int main(int count, char** words) {
    using namespace clport;
    try {
        const int status = run_command_line(count, words);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw InputError(std::string("cannot write the output: ") + std::strerror(errno));
        return status;
    } catch (const InputError& error) {
        print_error(error);
        return exit_bad_input;
    } catch (const std::exception& error) {
        print_error(InputError(error.what()));
        // fmt throws when stdout fails in the middle of a long output.
        return std::ferror(stdout) != 0 ? exit_bad_input : exit_failed;
    }
}
