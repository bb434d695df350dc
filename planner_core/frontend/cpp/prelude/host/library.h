// More of the standard library, for an operator's host code: pointers, functions, algorithms and mathematics.

#define CHAR_BIT 8
#define INT_MAX INT32_MAX
#define INT_MIN INT32_MIN
#define UINT_MAX UINT32_MAX
#define LONG_MAX INT64_MAX
#define LLONG_MAX INT64_MAX
#define SIZE_MAX UINT64_MAX
constexpr float FLT_MAX = __FLT_MAX__;
constexpr float FLT_MIN = __FLT_MIN__;
constexpr float FLT_EPSILON = __FLT_EPSILON__;
constexpr double DBL_MAX = __DBL_MAX__;
constexpr double DBL_EPSILON = __DBL_EPSILON__;
#define assert(...)

double tileplan_math(const char* name, double x, double y = 0);
void tileplan_copy(void* to, const void* from, size_t bytes);
void tileplan_fill(void* to, int byte, size_t bytes);
/// Memory that takes the type to which a pointer to it is first cast.
void* tileplan_raw();

namespace std {

struct nothrow_t {};
constexpr nothrow_t nothrow;
struct exception {
    const char* what() const { return ""; }
};
struct bad_alloc : exception {};
struct mutex {};
template <class T = mutex>
struct lock_guard {
    explicit lock_guard(T&) {}
};

template <class T>
struct shared_ptr {
    using element_type = __remove_extent(T);
    shared_ptr(element_type* pointer = nullptr) : pointer_(pointer) {}
    shared_ptr(nullptr_t) : pointer_(nullptr) {}
    template <class Other>
        requires __is_convertible
    (Other*, T*) shared_ptr(const shared_ptr<Other>& other) : pointer_(other.pointer_) {}
    element_type* get() const { return pointer_; }
    element_type* operator->() const { return pointer_; }
    auto& operator*() const { return *pointer_; }
    auto& operator[](size_t index) const { return pointer_[index]; }
    explicit operator bool() const { return pointer_; }
    bool operator==(nullptr_t) const { return !pointer_; }
    void reset(element_type* pointer = nullptr) { pointer_ = pointer; }
    element_type* release() { return exchange(pointer_, nullptr); }
    element_type* pointer_;
};
template <class T, class... Deleter>
struct unique_ptr : shared_ptr<T> {
    using shared_ptr<T>::shared_ptr;
};
template <class T, class... Arguments>
unique_ptr<T> make_unique(Arguments&&... arguments) {
    if constexpr (__is_array(T)) {
        return static_cast<__remove_extent(T)*>(tileplan_raw());
    } else {
        return new T(static_cast<Arguments&&>(arguments)...);
    }
}
template <class T, class... Arguments>
shared_ptr<T> make_shared(Arguments&&... arguments) {
    return new T(static_cast<Arguments&&>(arguments)...);
}
template <class T, class From>
shared_ptr<T> static_pointer_cast(const shared_ptr<From>& from) {
    return static_cast<T*>(from.get());
}

template <class Signature>
struct function;
template <class Result, class... Arguments>
struct function<Result(Arguments...)> {
    struct Callee {
        virtual Result call(Arguments...) = 0;
    };
    template <class Code>
    struct Holder : Callee {
        explicit Holder(const Code& held) : code(held) {}
        Result call(Arguments... arguments) override { return static_cast<Result>(code(arguments...)); }
        Code code;
    };
    function(nullptr_t = nullptr) {}
    template <class Code>
        requires(!__is_same(Code, function) && requires(Code code, Arguments... arguments) { code(arguments...); })
    function(Code code) : callee_(new Holder<Code>(code)) {}
    Result operator()(Arguments... arguments) const { return callee_->call(arguments...); }
    explicit operator bool() const { return callee_; }
    bool operator==(nullptr_t) const { return !callee_; }
    Callee* callee_ = nullptr;
};

template <class T>
auto begin(T& all) {
    if constexpr (__is_array(T)) {
        return all + 0;
    } else {
        return all.begin();
    }
}
template <class T>
auto end(T& all) {
    if constexpr (__is_array(T)) {
        return all + __array_extent(T, 0);
    } else {
        return all.end();
    }
}
template <class T>
auto back_inserter(T& all) {
    struct Inserter {
        Inserter& operator*() { return *this; }
        Inserter& operator++() { return *this; }
        void operator=(const typename T::value_type& item) { into->push_back(item); }
        T* into;
    };
    return Inserter{&all};
}
template <class At>
ptrdiff_t distance(At first, At last) {
    ptrdiff_t steps = 0;
    for (; first != last; ++first) {
        ++steps;
    }
    return steps;
}
template <class At, class Test>
At find_if(At first, At last, Test test) {
    while (first != last && !test(*first)) {
        ++first;
    }
    return first;
}
template <class At, class T>
At find(At first, At last, const T& wanted) {
    while (first != last && !(*first == wanted)) {
        ++first;
    }
    return first;
}
template <class At, class Test>
bool any_of(At first, At last, Test test) {
    return find_if(first, last, test) != last;
}
template <class At, class Test>
bool none_of(At first, At last, Test test) {
    return !any_of(first, last, test);
}
template <class At, class Test>
bool all_of(At first, At last, Test test) {
    return none_of(first, last, [&](const auto& item) { return !test(item); });
}
template <class At, class Other>
bool equal(At first, At last, Other other) {
    return all_of(first, last, [&](const auto& item) { return item == *other++; });
}
template <class At, class T, class Step = plus<>>
T accumulate(At first, At last, T sum, Step step = {}) {
    for (; first != last; ++first) {
        sum = step(sum, *first);
    }
    return sum;
}
template <class At, class T>
ptrdiff_t count(At first, At last, const T& wanted) {
    return accumulate(first, last, 0L, [&](long sum, const auto& item) { return sum + (item == wanted); });
}
template <class At, class Work>
void for_each(At first, At last, Work work) {
    for (; first != last; ++first) {
        work(*first);
    }
}
template <class At, class To, class Change>
To transform(At first, At last, To to, Change change) {
    for (; first != last; ++first, ++to) {
        *to = change(*first);
    }
    return to;
}
template <class At, class To>
To copy(At first, At last, To to) {
    return transform(first, last, to, [](const auto& item) { return item; });
}
template <class At, class To>
To copy_n(At first, size_t count, To to) {
    return copy(first, first + count, to);
}
template <class At, class T>
void fill(At first, At last, const T& value) {
    for_each(first, last, [&](auto& item) { item = value; });
}
template <class At, class T>
void fill_n(At first, size_t count, const T& value) {
    fill(first, first + count, value);
}
template <class At, class T>
void iota(At first, At last, T value) {
    for_each(first, last, [&](auto& item) { item = value++; });
}
template <class At, class Less = less<>>
At min_element(At first, At last, Less isLess = {}) {
    At least = first;
    for (; first != last; ++first) {
        least = isLess(*first, *least) ? first : least;
    }
    return least;
}
template <class At, class Less = less<>>
At max_element(At first, At last, Less isLess = {}) {
    return min_element(first, last, [&](const auto& a, const auto& b) { return isLess(b, a); });
}
template <class T>
void reverse(T* first, T* last) {
    while (first < last && first < --last) {
        swap(*first++, *last);
    }
}
/// Stable, as the usual sort() is for up to 16 items.
template <class T, class Less = less<>>
void sort(T* first, T* last, Less isLess = {}) {
    for (T* next = first; next != last; ++next) {
        for (T* at = next; at != first && isLess(*at, at[-1]); --at) {
            swap(*at, at[-1]);
        }
    }
}
template <class T>
constexpr T clamp(T value, T low, T high) {
    return value < low ? low : high < value ? high : value;
}
template <class A, class B>
constexpr common_type_t<A, B> gcd(A a, B b) {
    return b == 0 ? (a < 0 ? -a : a) : gcd(b, a % b);
}
template <class A, class B>
constexpr common_type_t<A, B> lcm(A a, B b) {
    return a == 0 || b == 0 ? 0 : a / gcd(a, b) * b;
}

template <class T>
    requires is_arithmetic_v<T>
constexpr auto abs(T x) {
    return x < 0 ? -x : +x;
}
template <class T>
bool isnan(T x) {
    return x != x;
}
template <class T>
bool isinf(T x) {
    return abs(x) > __DBL_MAX__;
}
template <class T>
bool isfinite(T x) {
    return abs(x) <= __DBL_MAX__;
}
template <class T>
using tileplan_Real = conditional_t<__is_same(T, float), float, double>;
template <class T>
tileplan_Real<T> fabs(T x) {
    return abs<tileplan_Real<T>>(x);
}
template <class A, class B>
tileplan_Real<decltype(A() + B())> pow(A x, B y) {
    return tileplan_math("pow", x, y);
}
template <class A, class B>
tileplan_Real<decltype(A() + B())> fmod(A x, B y) {
    return tileplan_math("fmod", x, y);
}

inline void* memcpy(void* to, const void* from, size_t bytes) {
    tileplan_copy(to, from, bytes);
    return to;
}
inline void* memset(void* to, int byte, size_t bytes) {
    tileplan_fill(to, byte, bytes);
    return to;
}

}  // namespace std

void* operator new(size_t, const std::nothrow_t&) noexcept;

#define TILEPLAN_MATH(name)             \
    namespace std {                     \
    template <class T>                  \
    tileplan_Real<T> name(T x) {        \
        return tileplan_math(#name, x); \
    }                                   \
    }                                   \
    using std::name;                    \
    inline float name##f(float x) {     \
        return tileplan_math(#name, x); \
    }
// clang-format off
TILEPLAN_MATH(ceil) TILEPLAN_MATH(floor) TILEPLAN_MATH(round) TILEPLAN_MATH(trunc) TILEPLAN_MATH(rint)
TILEPLAN_MATH(sqrt) TILEPLAN_MATH(cbrt) TILEPLAN_MATH(exp) TILEPLAN_MATH(exp2) TILEPLAN_MATH(log) TILEPLAN_MATH(log2)
TILEPLAN_MATH(log10)
    // clang-format on
    using std::abs,
    std::fabs, std::pow, std::fmod, std::memcpy, std::memset;

using errno_t = int;
#define EOK 0
inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t bytes) {
    if (bytes > room) {
        return 34;
    }
    tileplan_copy(to, from, bytes);
    return EOK;
}
inline errno_t memset_s(void* to, size_t room, int byte, size_t bytes) {
    tileplan_fill(to, byte, bytes < room ? bytes : room);
    return bytes > room ? 34 : EOK;
}
