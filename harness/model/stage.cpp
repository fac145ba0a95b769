#include "model/stage.hpp"

#include "model/json.hpp"
#include "support/text.hpp"

namespace clport {

#define CLPORT_QUOTE(...) #__VA_ARGS__
#define CLPORT_QUOTE_EXPANDED(...) CLPORT_QUOTE(__VA_ARGS__)

CLPORT_DEFINE_JSON_ENUM(Stage, words(replace_all(CLPORT_QUOTE_EXPANDED(CLPORT_STAGES), ",", " ")))

std::vector<Stage> all_stages() {
    using enum Stage;
    return {CLPORT_STAGES};
}

} // namespace clport
