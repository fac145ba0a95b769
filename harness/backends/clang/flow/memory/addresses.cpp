#include "backends/clang/flow/memory/addresses.hpp"

#include <llvm/ADT/SetVector.h>

namespace clport::flow {

using namespace clang;

namespace {

/// The values that some pointers may be copies of, through ?: and variables, as when two buffers swap places.
std::vector<const Expr*> origins_of(llvm::ArrayRef<const Expr*> pointers, const Body& body) {
    std::vector<const Expr*> origins;
    llvm::SetVector<const Expr*> found(pointers.begin(), pointers.end());
    for (std::size_t next = 0; next < found.size(); ++next) {
        const Expr* pointer = found[next]->IgnoreParenLValueCasts();
        const VarDecl* variable = isa<DeclRefExpr>(pointer) ? variable_of(pointer) : nullptr;
        const Definitions definitions = body.definitions.lookup(variable);
        if (const auto* choice = dyn_cast<ConditionalOperator>(pointer)) {
            found.insert(choice->getTrueExpr());
            found.insert(choice->getFalseExpr());
        } else if (variable != nullptr && variable->getType()->isPointerType() && !isa<ParmVarDecl>(variable) &&
                   variable->hasLocalStorage() && definitions.updates.empty() && !definitions.is_address_taken) {
            found.insert(definitions.values.begin(), definitions.values.end());
        } else {
            origins.push_back(found[next]);
        }
    }
    return origins;
}

} // namespace

Bytes byte_range(std::int64_t offset, std::int64_t size) {
    const auto last = static_cast<std::int64_t>(Bytes().size()) - 1;
    const std::int64_t begin = std::clamp<std::int64_t>(offset, 0, last);
    const std::int64_t end = std::clamp<std::int64_t>(offset + size - 1, begin, last);
    return (~Bytes() >> static_cast<std::size_t>(last - (end - begin))) << static_cast<std::size_t>(begin);
}

Bytes Address::bytes(std::int64_t size) const {
    const auto range = offset.range();
    return range ? byte_range(range->first, range->second - range->first + size) : within;
}

Addresses::Addresses(Functions& functions, const FunctionDecl& function, CallChain chain, Ambiguity ambiguity)
    : functions_(functions), function_(function), body_(functions.body(function)), chain_(chain),
      ambiguity_(ambiguity) {}

Addresses Addresses::at(const Stmt& statement) const {
    Addresses guarded = *this;
    guarded.statement_ = &statement;
    guarded.tested_ = std::make_shared<const Tested>(functions_.guards(function_).tested_at(statement));
    return guarded;
}

template <class Question>
auto Addresses::follow(Question question) -> std::optional<decltype(question())> {
    constexpr int most_definitions = 48;
    followed_ = depth_ == 0 ? 0 : followed_ + 1;
    if (followed_ > most_definitions)
        return std::nullopt;
    ++depth_;
    auto answer = question();
    --depth_;
    return answer;
}

template <class Question>
auto Addresses::ask_caller(const ParmVarDecl& parameter, Question question) {
    const Addresses anywhere(functions_, *chain_.front().caller, chain_.drop_front(), ambiguity_);
    Addresses caller = statement_ != nullptr ? anywhere.at(*chain_.front().call) : anywhere;
    auto answer = (caller.*question)(*chain_.front().call->getArg(parameter.getFunctionScopeIndex()));
    met_parameter_ |= caller.met_parameter_;
    return answer;
}

std::optional<Address> Addresses::moved(const Expr& pointer, const Linear& elements) {
    auto address = of_pointer(pointer);
    if (address)
        address->offset = address->offset + elements * size_of(pointer.getType()->getPointeeType(), functions_.ast());
    return address;
}

std::optional<Address> Addresses::of_member(const MemberExpr& member) {
    const auto* field = dyn_cast<FieldDecl>(member.getMemberDecl());
    auto address = member.isArrow() ? of_pointer(*member.getBase()) : of_lvalue(*member.getBase());
    const auto offset = offset_of(member, functions_.ast());
    if (!address || !offset)
        return std::nullopt;
    address->offset = address->offset + Linear(*offset);
    address->is_in_union |= field->getParent()->isUnion();
    if (address->cast == nullptr)
        address->declared = field->getType();
    return address;
}

std::optional<Address> Addresses::of_lvalue(const Expr& lvalue) {
    const Expr* bare = lvalue.IgnoreParens();
    if (const auto* reference = dyn_cast<DeclRefExpr>(bare)) {
        const VarDecl* variable = variable_of(reference);
        return variable != nullptr ? std::optional(Address{{variable}, {}, variable->getType()}) : std::nullopt;
    }
    if (const auto* member = dyn_cast<MemberExpr>(bare))
        return of_member(*member);
    if (const auto* unary = dyn_cast<UnaryOperator>(bare); unary != nullptr && unary->getOpcode() == UO_Deref)
        return of_pointer(*unary->getSubExpr());
    const auto* subscript = dyn_cast<ArraySubscriptExpr>(bare);
    if (subscript != nullptr && subscript->getBase()->getType()->isPointerType())
        return moved(*subscript->getBase(), of_integer(*subscript->getIdx()));
    const auto* components = dyn_cast<ExtVectorElementExpr>(bare);
    if (components == nullptr && subscript == nullptr)
        return std::nullopt;
    const Expr& vector = components != nullptr ? *components->getBase() : *subscript->getBase();
    auto address = vector.getType()->isPointerType() ? of_pointer(vector) : of_lvalue(vector);
    if (!address)
        return address;
    if (const auto start = address->offset.constant())
        address->within = byte_range(*start, size_of(vector.getType(), functions_.ast()));
    const auto first = components != nullptr ? first_of_run(*components) : std::nullopt;
    address->offset = address->offset + (first ? Linear(*first) : Linear::unknown()) *
                                            size_of(scalar_of(bare->getType()), functions_.ast());
    return address;
}

std::optional<Address> Addresses::of_cast(const CastExpr& cast) {
    const Expr& operand = *cast.getSubExpr();
    if (cast.getCastKind() == CK_ArrayToPointerDecay) {
        auto address = of_lvalue(operand);
        if (const auto start = address ? address->offset.constant() : std::nullopt)
            address->within = byte_range(*start, size_of(operand.getType(), functions_.ast()));
        return address;
    }
    if (cast.getCastKind() == CK_LValueToRValue) {
        const VarDecl* variable = variable_of(&operand);
        return variable != nullptr ? of_pointer_variable(*variable) : std::nullopt;
    }
    auto address = operand.getType()->isPointerType() ? of_pointer(operand) : std::nullopt;
    if (address && changes_pointee(cast)) {
        if (casts_unknown_layout(cast))
            return std::nullopt;
        address->cast = &cast;
        address->within = ~Bytes();
    }
    return address;
}

std::optional<Address> Addresses::of_parameter(const ParmVarDecl& parameter) {
    if (!chain_.empty())
        return ask_caller(parameter, &Addresses::of_pointer);
    met_parameter_ = true;
    return Address{{&parameter, true}, {}, parameter.getType()->getPointeeType()};
}

std::optional<Address> Addresses::of_several(llvm::ArrayRef<const Expr*> pointers) {
    if (ambiguity_ == Ambiguity::unknown)
        return std::nullopt;
    const ASTContext& ast = functions_.ast();
    const auto size = [&](const Address& address) { return size_of(address.storage.variable->getType(), ast); };
    const auto traits = [&](const Address& address) {
        return std::tuple(address.offset.constant(), ast.getDeclAlign(address.storage.variable), address.cast,
                          ast.getBaseElementType(address.declared).getCanonicalType());
    };
    std::optional<Address> largest;
    for (const Expr* origin : origins_of(pointers, body_)) {
        const auto address = follow([&] { return of_pointer(*origin); }).value_or(std::nullopt);
        if (!address || address->storage.is_pointee || !address->offset.constant() || size(*address) == 0 ||
            (largest && traits(*address) != traits(*largest)))
            return std::nullopt;
        if (!largest || size(*address) > size(*largest))
            largest = address;
    }
    return largest;
}

std::optional<Address> Addresses::of_pointer_variable(const VarDecl& variable) {
    static const Definitions none;
    const auto found = body_.definitions.find(&variable);
    const auto& [values, updates, is_address_taken] = found != body_.definitions.end() ? found->second : none;
    const auto* parameter = dyn_cast<ParmVarDecl>(&variable);
    if (is_address_taken || (parameter != nullptr) != values.empty())
        return std::nullopt;
    const llvm::ArrayRef<const Expr*> pointers = values;
    const auto of_values = [&] { return pointers.size() == 1 ? of_pointer(*pointers.front()) : of_several(pointers); };
    auto address = parameter != nullptr ? of_parameter(*parameter) : follow(of_values).value_or(std::nullopt);
    if (address && pointers.size() == 1 && !sees_each_value(variable, *pointers.front()))
        address->offset = address->offset.without_bounds(true);
    if (!address)
        return address;
    const std::int64_t size = size_of(variable.getType()->getPointeeType(), functions_.ast());
    for (const Expr* update : updates)
        address->offset =
            address->offset + Linear::unknown() * constant_step(*update, functions_.ast()).value_or(1) * size;
    return address;
}

std::optional<Address> Addresses::of_pointer(const Expr& pointer) {
    const Expr* bare = pointer.IgnoreParens();
    if (!bare->getType()->isPointerType())
        return std::nullopt;
    if (const auto* cast = dyn_cast<CastExpr>(bare))
        return of_cast(*cast);
    if (const auto* unary = dyn_cast<UnaryOperator>(bare)) {
        if (unary->getOpcode() == UO_AddrOf)
            return of_lvalue(*unary->getSubExpr());
        const VarDecl* variable = unary->isIncrementDecrementOp() ? variable_of(unary->getSubExpr()) : nullptr;
        return variable != nullptr ? of_pointer_variable(*variable) : std::nullopt;
    }
    if (isa<ConditionalOperator>(bare))
        return of_several({bare});
    const auto* sum = dyn_cast<BinaryOperator>(bare);
    if (sum == nullptr || !sum->isAdditiveOp())
        return std::nullopt;
    if (sum->getRHS()->getType()->isPointerType())
        return moved(*sum->getRHS(), of_integer(*sum->getLHS()));
    return moved(*sum->getLHS(), of_integer(*sum->getRHS()) * (sum->getOpcode() == BO_Sub ? -1 : 1));
}

std::optional<std::pair<Address, std::int64_t>> Addresses::of_access(const Expr& place) {
    const auto* call = dyn_cast<CallExpr>(&place);
    const auto transfer = call != nullptr ? vector_transfer(*call) : std::nullopt;
    if (!transfer) {
        const auto address = of_lvalue(place);
        return address ? std::optional(std::pair(*address, accessed_size(place, functions_.ast()))) : std::nullopt;
    }
    const Expr& pointer = *call->getArg(transfer->pointer_argument);
    const auto address = moved(pointer, of_integer(*call->getArg(transfer->index_argument)) * transfer->step);
    const std::int64_t size = transfer->width * size_of(pointer.getType()->getPointeeType(), functions_.ast());
    return address ? std::optional(std::pair(*address, size)) : std::nullopt;
}

Linear Addresses::guarded(const Linear& value, const void* source) const {
    if (tested_ == nullptr || !tested_->all.contains(source))
        return value;
    return value.constant() ? Linear::unknown() : value.without_bounds(tested_->filtered.contains(source));
}

bool Addresses::sees_each_value(const VarDecl& variable, const Expr& value) const {
    return statement_ == nullptr || &value == variable.getInit() ||
           functions_.guards(function_).encloses(value, *statement_);
}

Linear Addresses::of_variable(const DeclRefExpr& reference, const VarDecl& variable) {
    if (const auto found = body_.counters.find(&reference); found != body_.counters.end()) {
        const auto& [loop, first, step, count] = found->second;
        const Linear steps = count > 1 ? Linear(Linear::Term{loop, 1, true, count}) * step : Linear();
        return guarded(Linear(first) + steps, loop);
    }
    if (const Expr* value = body_.only_value(variable)) {
        const Linear found = follow([&] { return of_integer(*value); }).value_or(Linear::unknown());
        return guarded(sees_each_value(variable, *value) ? found : found.without_bounds(true), &variable);
    }
    if (!body_.keeps_argument(variable)) {
        const auto constant =
            variable.hasGlobalStorage() ? constant_integer(reference, functions_.ast()) : std::nullopt;
        return constant ? Linear(*constant) : Linear::unknown();
    }
    met_parameter_ |= chain_.empty();
    return chain_.empty() ? Linear::unknown()
                          : guarded(ask_caller(cast<ParmVarDecl>(variable), &Addresses::of_integer), &variable);
}

Linear Addresses::of_id(const CallExpr& call) {
    static const std::array<char, 6> sources{};
    const bool is_local_id = builtin_kind(call) == Builtin::local_id;
    const std::int64_t dimension = constant_integer(*call.getArg(0), functions_.ast()).value_or(-1);
    if (dimension < 0 || dimension > 2)
        return Linear::unknown();
    const auto shape = required_shape(function_);
    const auto index = static_cast<std::size_t>(dimension);
    const std::int64_t count = shape && is_local_id ? shape->at(index) : 0;
    return guarded(Linear(Linear::Term{&sources.at(index * 2 + (is_local_id ? 1 : 0)), 1, count != 1, count,
                                       is_local_id && is_kernel(function_)}),
                   &any_id);
}

Linear Addresses::of_operator(const BinaryOperator& binary) {
    const BinaryOperatorKind kind = binary.getOpcode();
    if (kind != BO_Add && kind != BO_Sub && kind != BO_Mul && kind != BO_Shl) {
        const auto constant = constant_integer(binary, functions_.ast());
        return constant ? Linear(*constant) : Linear::unknown();
    }
    const Linear left = of_integer(*binary.getLHS());
    const Linear right = of_integer(*binary.getRHS());
    if (kind != BO_Shl)
        return kind == BO_Mul ? left * right : left + right * (kind == BO_Sub ? -1 : 1);
    const std::int64_t bits = right.constant().value_or(-1);
    return bits >= 0 && bits < 32 ? left * (std::int64_t{1} << bits) : Linear::unknown();
}

Linear Addresses::of_integer(const Expr& integer) {
    const Expr* bare = integer.IgnoreParens();
    if (!bare->getType()->isIntegerType())
        return Linear::unknown();
    if (const auto* literal = dyn_cast<IntegerLiteral>(bare))
        return Linear(static_cast<std::int64_t>(literal->getValue().getLimitedValue(INT64_MAX)));
    if (const auto* conversion = dyn_cast<CastExpr>(bare)) {
        // A narrow type would wrap.
        if (conversion->getCastKind() == CK_LValueToRValue || size_of(bare->getType(), functions_.ast()) >= 4)
            return of_integer(*conversion->getSubExpr());
    } else if (const auto* binary = dyn_cast<BinaryOperator>(bare)) {
        return of_operator(*binary);
    } else if (const auto* step = dyn_cast<UnaryOperator>(bare); step != nullptr && step->isIncrementDecrementOp()) {
        return of_integer(*step->getSubExpr()) + Linear(step->isPostfix() ? 0 : step->isIncrementOp() ? 1 : -1);
    } else if (const auto* call = dyn_cast<CallExpr>(bare)) {
        const Builtin kind = builtin_kind(*call);
        return kind == Builtin::local_id || kind == Builtin::global_id ? of_id(*call) : Linear::unknown();
    } else if (const VarDecl* variable = variable_of(bare); variable != nullptr && isa<DeclRefExpr>(bare)) {
        return of_variable(cast<DeclRefExpr>(*bare), *variable);
    }
    const auto constant = constant_integer(*bare, functions_.ast());
    return constant ? Linear(*constant) : Linear::unknown();
}

} // namespace clport::flow
