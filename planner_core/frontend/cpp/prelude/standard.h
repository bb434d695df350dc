// The prelude is compiled ahead of every Ascend C file, in place of all system and vendor headers. This part has the
// little of the standard library that sizes and addresses are computed with. Any other name becomes an unknown.

using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
using int64_t = long;
using uint64_t = unsigned long;
using size_t = unsigned long;
using ssize_t = long;
using ptrdiff_t = long;
using intptr_t = long;
using uintptr_t = unsigned long;

#define NULL __null
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT64_MAX 9223372036854775807L
#define UINT64_MAX 18446744073709551615UL

struct stat {
    unsigned st_mode;
    long st_size;
};
int stat(const char* path, struct stat* status);

namespace std {

using ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t, ::size_t;

template <class T>
class initializer_list {
    const T* first_;
    size_t size_;

public:
    constexpr const T* begin() const { return first_; }
    constexpr const T* end() const { return first_ + size_; }
    constexpr size_t size() const { return size_; }
};

template <class T, T N>
struct integral_constant {
    static constexpr T value = N;
    constexpr operator T() const { return N; }
};
template <bool B>
using bool_constant = integral_constant<bool, B>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class A, class B>
struct is_same : bool_constant<__is_same(A, B)> {};
template <class A, class B>
constexpr bool is_same_v = __is_same(A, B);

template <bool B, class Yes, class No>
struct conditional {
    using type = Yes;
};
template <class Yes, class No>
struct conditional<false, Yes, No> {
    using type = No;
};
template <bool B, class Yes, class No>
using conditional_t = typename conditional<B, Yes, No>::type;

template <bool B, class T = void>
struct enable_if {};
template <class T>
struct enable_if<true, T> {
    using type = T;
};
template <bool B, class T = void>
using enable_if_t = typename enable_if<B, T>::type;

/// A and B may differ, since one may be unknown.
template <class T = void, class A, class B>
constexpr auto min(A a, B b) {
    if constexpr (__is_arithmetic(T) && __is_arithmetic(A) && __is_arithmetic(B)) {
        return T(b) < T(a) ? T(b) : T(a);
    } else {
        return b < a ? b : a;
    }
}
template <class T = void, class A, class B>
constexpr auto max(A a, B b) {
    if constexpr (__is_arithmetic(T) && __is_arithmetic(A) && __is_arithmetic(B)) {
        return T(a) < T(b) ? T(b) : T(a);
    } else {
        return a < b ? b : a;
    }
}

template <class T>
constexpr T min(initializer_list<T> all) {
    T least = *all.begin();
    for (const T& one : all) {
        least = one < least ? one : least;
    }
    return least;
}
template <class T>
constexpr T max(initializer_list<T> all) {
    T most = *all.begin();
    for (const T& one : all) {
        most = most < one ? one : most;
    }
    return most;
}

template <class T>
constexpr __remove_reference_t(T)&& move(T&& value) {
    return static_cast<__remove_reference_t(T)&&>(value);
}
template <class T>
constexpr T&& forward(__remove_reference_t(T)& value) {
    return static_cast<T&&>(value);
}
template <class T, class U = T>
constexpr T exchange(T& object, U&& value) {
    T old = static_cast<T&&>(object);
    object = static_cast<U&&>(value);
    return old;
}
template <class T>
constexpr void swap(T& a, T& b) {
    T old = static_cast<T&&>(a);
    a = static_cast<T&&>(b);
    b = static_cast<T&&>(old);
}

}  // namespace std
