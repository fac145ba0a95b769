#include "platform/descriptor.hpp"

#include <unistd.h>

namespace clport {

Descriptor::~Descriptor() {
    if (number_ >= 0)
        close(number_);
}

} // namespace clport
