#include "engine/guess/reading/condition.hpp"

#include <array>
#include <cstdlib>

namespace clport::guess {
namespace {

class ConditionReader {
public:
    ConditionReader(std::span<const Token> tokens, const MacroFinder& find) : find_(find) { expand(tokens, 0); }

    long long expression() {
        const long long test = binary(0);
        if (!take("?"))
            return test;
        const long long first = expression();
        take(":");
        const long long second = expression();
        return test != 0 ? first : second;
    }

private:
    static constexpr int deepest_macro = 12;
    static constexpr std::size_t most_words = 2000;

    void expand(std::span<const Token> tokens, int depth) {
        for (std::size_t at = 0; at < tokens.size() && words_.size() < most_words; ++at) {
            const bool is_call = at + 1 < tokens.size() && tokens[at + 1].is("(");
            if (!tokens[at].is_name()) {
                words_.push_back(tokens[at].text);
            } else if (tokens[at].is("defined")) {
                const std::size_t name = at + (is_call ? 2 : 1);
                words_.emplace_back(name < tokens.size() && find_(tokens[name].text) ? "1" : "0");
                at = name + (is_call ? 1 : 0);
            } else if (is_call) {
                for (int open = 0; ++at < tokens.size() && (open += tokens[at].opens() - tokens[at].closes()) > 0;) {
                }
                words_.emplace_back("0");
            } else if (const auto body = find_(tokens[at].text);
                       body && depth < deepest_macro && ++steps_ < most_words) {
                expand(*body, depth + 1);
            } else {
                words_.emplace_back(tokens[at].is("true") ? "1" : "0");
            }
        }
    }

    bool take(std::string_view sign) {
        const bool is_there = at_ < words_.size() && words_[at_] == sign;
        at_ += is_there ? 1 : 0;
        return is_there;
    }

    long long unary() {
        if (take("!"))
            return unary() == 0 ? 1 : 0;
        if (take("-"))
            return apply("-", 0, unary());
        if (take("~"))
            return ~unary();
        if (!take("("))
            return at_ < words_.size() ? integer_value(words_[at_++]) : 0;
        const long long value = expression();
        take(")");
        return value;
    }

    static int precedence(std::string_view sign) {
        static constexpr std::array levels{"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
        const auto level = std::ranges::find_if(levels, [&](const char* signs) { return is_among(sign, signs); });
        return level == levels.end() ? -1 : static_cast<int>(level - levels.begin());
    }

    static long long apply(std::string_view sign, long long left, long long right) {
        // Unsigned, so that it wraps.
        const auto a = static_cast<unsigned long long>(left);
        const auto b = static_cast<unsigned long long>(right);
        const std::array<std::pair<std::string_view, unsigned long long>, 18> results{
            {{"==", a == b},
             {"!=", a != b},
             {"&&", a != 0 && b != 0},
             {"||", a != 0 || b != 0},
             {"<", left < right},
             {">", left > right},
             {"<=", left <= right},
             {">=", left >= right},
             {"+", a + b},
             {"-", a - b},
             {"*", a * b},
             {"/", right > 0 ? left / right : 0},
             {"%", right > 0 ? left % right : 0},
             {"&", a & b},
             {"|", a | b},
             {"^", a ^ b},
             {"<<", a << (b % 64)},
             {">>", a >> (b % 64)}}};
        return static_cast<long long>(
            std::ranges::find_if(results, [&](const auto& each) { return each.first == sign; })->second);
    }

    long long binary(int least) {
        long long value = unary();
        for (int level = 0; at_ < words_.size() && (level = precedence(words_[at_])) >= least;) {
            const std::string_view sign = words_[at_++];
            value = apply(sign, value, binary(level + 1));
        }
        return value;
    }

    const MacroFinder& find_;
    std::vector<std::string_view> words_;
    std::size_t at_ = 0;
    std::size_t steps_ = 0;
};

} // namespace

bool holds(const Directive& branch, const MacroFinder& find) {
    if (branch.name == "else" || branch.operands.empty())
        return branch.name == "else";
    if (branch.name == "ifdef" || branch.name == "ifndef")
        return find(branch.operands[0].text).has_value() == (branch.name == "ifdef");
    return ConditionReader(branch.operands, find).expression() != 0;
}

long long integer_value(std::string_view literal) {
    return std::strtoll(std::string(literal).c_str(), nullptr, 0);
}

} // namespace clport::guess
