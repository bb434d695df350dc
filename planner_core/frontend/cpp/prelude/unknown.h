// What a name from a missing header is replaced with: a value or a type that compiles wherever it stands.
// Functions named tileplan_* have no body, and are carried out by the reader.

struct tileplan_Any;
template <int N>
struct tileplan_Named;

/// `x.name`, where x has no such member, becomes `x.tileplan_member("name")`.
struct tileplan_Open {
    tileplan_Any& tileplan_member(const char* name) const;
};

/// For a struct whose bytes count. If its first member had the same empty base, that member would not start it.
template <class Own>
struct tileplan_OpenAs {
    tileplan_Any& tileplan_member(const char* name) const;
};

template <class T>
concept tileplan_IsAny = __is_class(__remove_cvref(T)) && __is_convertible(__remove_cvref(T)*, tileplan_Any*);

template <class R, class... A>
using tileplan_Function = R(A...);
template <class R, class... A>
R FunctionOfALibrary(A...);

struct tileplan_Any : tileplan_Open {
    constexpr tileplan_Any() {}
    /// For a template's argument, as in `Kernel<half, Max>`.
    template <class R, class... A>
    constexpr operator tileplan_Function<R, A...>*() const {
        return &FunctionOfALibrary<R, A...>;
    }
    template <class T>
        requires(!tileplan_IsAny<T>)
    operator T() const;
    template <class T>
    tileplan_Any& operator=(const T&);
    template <class T>
    tileplan_Any& operator=(const T&) const;
    template <class... T>
    tileplan_Any& operator()(const T&...) const;
    /// For arguments in braces, whose types cannot be deduced.
    template <class A = const tileplan_Named<-1>&>
    tileplan_Any& operator()(std::conditional_t<true, A, A> = {}, std::conditional_t<true, A, A> = {},
                             std::conditional_t<true, A, A> = {}, std::conditional_t<true, A, A> = {},
                             std::conditional_t<true, A, A> = {}, std::conditional_t<true, A, A> = {},
                             std::conditional_t<true, A, A> = {}, ...) const volatile;
    tileplan_Any* begin() const;
    tileplan_Any* end() const;
    template <class T>
    tileplan_Any& operator[](const T&) const;
    tileplan_Any* operator->() const;
    tileplan_Any& operator*() const;
    tileplan_Any operator-() const;
    tileplan_Any operator~() const;
    bool operator!() const;
    tileplan_Any& operator++() const;
    tileplan_Any& operator--() const;
    tileplan_Any operator++(int) const;
    tileplan_Any operator--(int) const;
};

/// The unknown type that the reader lists as number N.
template <int N>
struct tileplan_Named : tileplan_Any {
    constexpr tileplan_Named() {}
    template <class... T>
    constexpr tileplan_Named(const T&...) {}
    using tileplan_Any::operator=;
};

#define TILEPLAN_OPERATOR(result, sign)                 \
    template <class A, class B>                         \
        requires tileplan_IsAny<A> || tileplan_IsAny<B> \
    result operator sign(A&&, B&&);
#define TILEPLAN_ARITHMETIC(sign) TILEPLAN_OPERATOR(tileplan_Any, sign) TILEPLAN_OPERATOR(void, sign## =)
// clang-format off
TILEPLAN_ARITHMETIC(+) TILEPLAN_ARITHMETIC(-) TILEPLAN_ARITHMETIC(*) TILEPLAN_ARITHMETIC(/) TILEPLAN_ARITHMETIC(%)
TILEPLAN_ARITHMETIC(&) TILEPLAN_ARITHMETIC(|) TILEPLAN_ARITHMETIC(^) TILEPLAN_ARITHMETIC(<<) TILEPLAN_ARITHMETIC(>>)
TILEPLAN_OPERATOR(bool, <) TILEPLAN_OPERATOR(bool, >) TILEPLAN_OPERATOR(bool, <=) TILEPLAN_OPERATOR(bool, >=)
TILEPLAN_OPERATOR(bool, ==) TILEPLAN_OPERATOR(bool, !=) TILEPLAN_OPERATOR(bool, &&) TILEPLAN_OPERATOR(bool, ||)

extern tileplan_Any tileplan_nothing;
// clang-format on

constexpr tileplan_Any& tileplan_unknown(const char* name) {
    return tileplan_nothing;
}

/// Stands where code did not compile and was taken out.
tileplan_Any& tileplan_lost(int number);
/// Plain data goes into a run, and comes out of it. The first leaves unknown what it is not given, and the second
/// leaves that as it is.
template <class T>
void tileplan_ask(const char* what, T& object);
template <class T>
void tileplan_askAgain(const char* what, T& object);
template <class T>
void tileplan_tell(const char* what, const T& object);
/// A new object, for which no constructor runs.
template <class T>
T& tileplan_fresh();
/// Follows a launch, with its count of blocks.
void tileplan_blocks(uint32_t count);
