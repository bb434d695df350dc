#include <functional>

#include <clang/AST/ASTContext.h>
#include <clang/AST/CXXInheritance.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>

#include "planner_core/frontend/cpp/clang/lowering.h"

namespace tileplan::ascend_c {
namespace {

using llvm::dyn_cast;

bool hasMember(const clang::CXXRecordDecl& record, clang::DeclarationName name) {
    return !record.lookup(name).empty();
}

}  // namespace

std::string memberName(const clang::FieldDecl& field) {
    if (field.isAnonymousStructOrUnion()) {
        return field.getType()->isUnionType() ? "(union)" : "";
    }
    const auto* owner = dyn_cast<clang::CXXRecordDecl>(field.getParent());
    std::string name = field.getNameAsString();
    if (owner && owner->isLambda()) {
        return captureName(*owner, field.getFieldIndex());
    }
    int hidden = 0;
    if (owner && !name.empty()) {
        owner->forallBases([&](const clang::CXXRecordDecl* base) {
            hidden += hasMember(*base, field.getDeclName()) ? 1 : 0;
            return true;
        });
    }
    return hidden == 0 ? name : owner->getNameAsString() + (hidden > 1 ? std::to_string(hidden) : "") + "::" + name;
}

std::string captureName(const clang::CXXRecordDecl& lambda, unsigned index) {
    const auto nameAt = [&](unsigned at) {
        const clang::LambdaCapture& capture = *lambda.getCapture(at);
        return capture.capturesVariable() ? capture.getCapturedVar()->getNameAsString() : "this";
    };
    // The variables of a pack have one name.
    return nameAt(index) + (index > 0 && nameAt(index - 1) == nameAt(index) ? "." + std::to_string(index) : "");
}

std::string ifNamed(std::string spelling) {
    const llvm::StringRef text = spelling;
    return text.contains("(lambda") || text.contains("(unnamed") || text.contains("(anonymous") ? ""
                                                                                                : std::move(spelling);
}

bool needsDestructor(clang::QualType type) {
    const clang::CXXRecordDecl* record =
        type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition() || record->isInvalidDecl() || record->hasTrivialDestructor() ||
        !record->getDestructor()) {
        return false;
    }
    const auto* body = llvm::dyn_cast_or_null<clang::CompoundStmt>(record->getDestructor()->getBody());
    const auto isNeeded = [](const auto& part) { return needsDestructor(part.getType()); };
    return (!record->getDestructor()->isDefaulted() && (!body || !body->body_empty())) ||
           llvm::any_of(record->bases(), isNeeded) ||
           llvm::any_of(llvm::make_pointee_range(record->fields()), isNeeded);
}

int Lowering::type(clang::QualType written) {
    if (written.isNull()) {
        return 0;
    }
    const clang::QualType plain = written.getNonReferenceType().getCanonicalType().getUnqualifiedType();
    const auto [entry, isNew] = types_.emplace(plain.getTypePtr(), static_cast<int>(unit_.types.size()));
    const int index = entry->second;
    if (!isNew) {
        return index;
    }
    unit_.types.emplace_back();
    Type result;
    const bool isComplete = !plain->isDependentType() && !plain->isIncompleteType() && !plain->isUndeducedType();
    if (const clang::ConstantArrayType* array = context_.getAsConstantArrayType(plain)) {
        const int element = type(array->getElementType());
        result = unit_.types[element];
        result.kind = Type::Kind::Array;
        result.element = element;
        result.extents.insert(result.extents.begin(), static_cast<std::int64_t>(array->getZExtSize()));
    } else if (const clang::CXXRecordDecl* record = plain->getAsCXXRecordDecl()) {
        describeClass(*record, result);
        if (isComplete && !record->isInvalidDecl() && !result.hasUnknownPart) {
            result.bits = static_cast<std::int64_t>(context_.getTypeSize(plain));
        }
    } else {
        result.name = plain.getAsString(context_.getPrintingPolicy());
        result.isSigned = plain->isSignedIntegerOrEnumerationType();
        result.bits = isComplete && plain->isScalarType() ? static_cast<std::int64_t>(context_.getTypeSize(plain)) : 0;
        result.kind = plain->isBooleanType()                                                  ? Type::Kind::Boolean
                      : plain->isIntegralOrEnumerationType() && result.bits <= 64             ? Type::Kind::Integer
                      : plain->isRealFloatingType() && result.bits >= 32 && result.bits <= 64 ? Type::Kind::Real
                      : plain->isPointerType()                                                ? Type::Kind::Pointer
                                                                                              : Type::Kind::Other;
        if (result.kind == Type::Kind::Integer && isComplete) {
            result.bits = plain->isBitIntType() ? context_.getIntWidth(plain) : result.bits;
        } else if (result.kind == Type::Kind::Pointer) {
            result.pointsToConst = plain->getPointeeType().isConstQualified();
            // Later, since what it points to may contain the class that is being described.
            pointers_.emplace_back(plain.getTypePtr(), index);
        }
    }
    result.linkName = isLinked_ && !plain->isDependentType() && clang::isExternallyVisible(plain->getLinkage())
                          ? ifNamed(plain.getAsString(context_.getPrintingPolicy()))
                          : "";
    unit_.types[index] = std::move(result);
    return index;
}

int Lowering::typeOfField(const clang::FieldDecl& field) {
    if (field.getType()->isReferenceType()) {
        return type(context_.getPointerType(field.getType().getNonReferenceType()));
    }
    const int declared = type(field.getType());
    if (!field.isBitField() || field.isInvalidDecl() || unit_.types[declared].kind != Type::Kind::Integer) {
        return declared;
    }
    const auto [entry, isNew] = types_.emplace(&field, static_cast<int>(unit_.types.size()));
    if (isNew) {
        Type narrow = unit_.types[declared];
        narrow.bits = std::min<std::int64_t>(narrow.bits, field.getBitWidthValue(context_));
        narrow.linkName.clear();
        unit_.types.push_back(std::move(narrow));
    }
    return entry->second;
}

int Lowering::unknownTypeIn(const clang::Stmt* source, std::set<const clang::Decl*>& seen) {
    if (!source) {
        return -1;
    }
    int found = -1;
    const auto ask = [&](clang::QualType asked) {
        const int index = type(asked);
        found = found < 0 && unit_.types[index].kind == Type::Kind::Unknown && unit_.types[index].unknownName >= 0
                    ? index
                    : found;
    };
    const std::function<void(llvm::ArrayRef<clang::TemplateArgument>)> askAll = [&](auto arguments) {
        for (const clang::TemplateArgument& argument : arguments) {
            if (argument.getKind() == clang::TemplateArgument::Type) {
                ask(argument.getAsType());
            } else if (argument.getKind() == clang::TemplateArgument::Pack) {
                askAll(argument.getPackAsArray());
            }
        }
    };
    if (const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(source)) {
        ask(size->getTypeOfArgument());
        return found;
    }
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(source)) {
        // `is_same<T, half>::value`, `is_same_v<T, half>`, `SupportType<T, half>()`, or a constant made of those.
        const clang::Type* owner = name->hasQualifier() ? name->getQualifier()->getAsType() : nullptr;
        if (const auto* trait = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
                owner ? owner->getAsCXXRecordDecl() : nullptr)) {
            askAll(trait->getTemplateArgs().asArray());
        }
        for (const clang::TemplateArgumentLoc& argument : name->template_arguments()) {
            askAll(argument.getArgument());
        }
        const auto* constant = dyn_cast<clang::VarDecl>(name->getDecl());
        return found < 0 && constant && seen.insert(constant).second
                   ? unknownTypeIn(constant->getAnyInitializer(), seen)
                   : found;
    }
    for (const clang::Stmt* child : source->children()) {
        found = found < 0 ? unknownTypeIn(child, seen) : found;
    }
    return found;
}

void Lowering::describeClass(const clang::CXXRecordDecl& record, Type& result) {
    result.name = record.getNameAsString();
    result.isVendors = isInPrelude(record);
    result.hasUnknownPart =
        result.isVendors && (result.name == "tileplan_Any" ||
                             (record.hasDefinition() && llvm::any_of(record.bases(),
                                                                     [](const clang::CXXBaseSpecifier& base) {
                                                                         const clang::CXXRecordDecl* inherited =
                                                                             base.getType()->getAsCXXRecordDecl();
                                                                         return inherited != nullptr &&
                                                                                inherited->getName() == "tileplan_Any";
                                                                     })) ||
                             result.name == "tileplan_Named");
    result.kind = result.hasUnknownPart ? Type::Kind::Unknown : Type::Kind::Record;
    if (result.name == "tileplan_Named") {
        const auto& named = llvm::cast<clang::ClassTemplateSpecializationDecl>(record);
        result.unknownName = static_cast<int>(named.getTemplateArgs()[0].getAsIntegral().getExtValue());
    }
    if (result.hasUnknownPart || !record.hasDefinition() || record.isInvalidDecl() || record.isDependentType()) {
        return;
    }
    const auto notePart = [&](int part) {
        if (!result.hasUnknownPart && unit_.types[part].hasUnknownPart) {
            result.hasUnknownPart = true;
            result.unknownName = unit_.types[part].unknownName;
        }
    };
    const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
    for (const clang::CXXBaseSpecifier& base : record.bases()) {
        const int index = type(base.getType());
        notePart(index);
        for (std::size_t i = 0; !base.isVirtual() && i < unit_.types[index].offsets.size(); ++i) {
            result.offsets.push_back(unit_.types[index].offsets[i] +
                                     context_.toBits(layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl())));
        }
        bases_.push_back(index);
        result.members.insert(result.members.end(), unit_.types[index].members.begin(),
                              unit_.types[index].members.end());
    }
    for (const clang::FieldDecl* field : record.fields()) {
        const int index = typeOfField(*field);
        notePart(index);
        if (!record.isUnion() && !field->isUnnamedBitField()) {
            result.members.emplace_back(memberName(*field), index);
            result.offsets.push_back(static_cast<std::int64_t>(layout.getFieldOffset(field->getFieldIndex())));
        }
    }
    if (result.hasUnknownPart || result.offsets.size() != result.members.size()) {
        result.offsets.clear();
    }
    result.hasIdentity = !record.isTriviallyCopyable();
    result.destructor = needsDestructor(context_.getRecordType(&record)) ? function(*record.getDestructor()) : -1;
    if (record.isPolymorphic()) {
        clang::CXXFinalOverriderMap finals;
        record.getFinalOverriders(finals);
        for (const auto& [method, overriders] : finals) {
            const int overridden = function(*method);
            result.overriders[overridden] = function(*overriders.begin()->second.front().Method);
        }
    }
}

}  // namespace tileplan::ascend_c
