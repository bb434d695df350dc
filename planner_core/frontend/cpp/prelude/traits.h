// The standard library's questions about types.

namespace std {

using nullptr_t = decltype(nullptr);
using ::ptrdiff_t, ::intptr_t, ::uintptr_t;

#define TILEPLAN_QUESTION(name, answer)     \
    template <class T>                      \
    struct name : bool_constant<answer> {}; \
    template <class T>                      \
    constexpr bool name##_v = answer
#define TILEPLAN_CHANGE(name, answer) \
    template <class T>                \
    struct name {                     \
        using type = answer;          \
    };                                \
    template <class T>                \
    using name##_t = typename name<T>::type

TILEPLAN_QUESTION(is_integral, __is_integral(T));
TILEPLAN_QUESTION(is_floating_point, (__is_same(__remove_cv(T), float) || __is_same(__remove_cv(T), double)));
TILEPLAN_QUESTION(is_arithmetic, (is_integral_v<T> || is_floating_point_v<T>));
TILEPLAN_QUESTION(is_signed, (is_arithmetic_v<T> && __is_signed(T)));
TILEPLAN_QUESTION(is_unsigned, __is_unsigned(T));
TILEPLAN_QUESTION(is_enum, __is_enum(T));
TILEPLAN_QUESTION(is_class, __is_class(T));
TILEPLAN_QUESTION(is_void, __is_void(T));
TILEPLAN_QUESTION(is_pointer, __is_pointer(T));
TILEPLAN_QUESTION(is_member_function_pointer, __is_member_function_pointer(T));
TILEPLAN_QUESTION(is_reference, __is_reference(T));
TILEPLAN_QUESTION(is_array, __is_array(T));
TILEPLAN_QUESTION(is_const, __is_const(T));
TILEPLAN_QUESTION(is_standard_layout, __is_standard_layout(T));
TILEPLAN_QUESTION(is_trivially_copyable, __is_trivially_copyable(T));
TILEPLAN_CHANGE(remove_const, __remove_const(T));
TILEPLAN_CHANGE(remove_cv, __remove_cv(T));
TILEPLAN_CHANGE(remove_reference, __remove_reference_t(T));
TILEPLAN_CHANGE(remove_pointer, __remove_pointer(T));
TILEPLAN_CHANGE(decay, __decay(T));
TILEPLAN_CHANGE(make_signed, __make_signed(T));
TILEPLAN_CHANGE(make_unsigned, __make_unsigned(T));
TILEPLAN_CHANGE(underlying_type, __underlying_type(T));

template <class Base, class T>
struct is_base_of : bool_constant<__is_base_of(Base, T)> {};
template <class Base, class T>
constexpr bool is_base_of_v = __is_base_of(Base, T);
template <class From, class To>
struct is_convertible : bool_constant<__is_convertible(From, To)> {};
template <class From, class To>
constexpr bool is_convertible_v = __is_convertible(From, To);
template <class...>
using void_t = void;
template <class T>
T&& declval();
template <class A, class B>
struct common_type : decay<decltype(true ? declval<A>() : declval<B>())> {};
template <class A, class B>
using common_type_t = typename common_type<A, B>::type;

template <size_t... I>
struct index_sequence {};
template <size_t N, size_t... I>
struct tileplan_Indices : tileplan_Indices<N - 1, N - 1, I...> {};
template <size_t... I>
struct tileplan_Indices<0, I...> {
    using type = index_sequence<I...>;
};
template <size_t N>
using make_index_sequence = typename tileplan_Indices<N>::type;

/// Of a type that is not known, so are its limits.
template <class T>
struct numeric_limits {
    static tileplan_Any& max();
    static tileplan_Any& min();
    static tileplan_Any& lowest();
};
template <class T>
    requires is_arithmetic_v<T>
struct numeric_limits<T> {
    static constexpr bool is_integer = __is_integral(T);
    static constexpr bool is_signed = __is_signed(T);
    static constexpr int digits = is_integer ? sizeof(T) * 8 - is_signed : sizeof(T) == 4 ? 24 : 53;
    static constexpr T max() {
        if constexpr (is_integer) {
            return static_cast<T>(~0UL >> (64 - digits));
        } else {
            return sizeof(T) == 4 ? __FLT_MAX__ : __DBL_MAX__;
        }
    }
    static constexpr T lowest() { return is_signed ? -max() - is_integer : 0; }
    static constexpr T min() {
        if constexpr (is_integer) {
            return lowest();
        } else {
            return sizeof(T) == 4 ? __FLT_MIN__ : __DBL_MIN__;
        }
    }
    static constexpr T epsilon() { return is_integer ? 0 : sizeof(T) == 4 ? __FLT_EPSILON__ : __DBL_EPSILON__; }
    static constexpr T infinity() { return is_integer ? 0 : 1e999; }
};

}  // namespace std

#define INT8_MIN (-128)
#define INT16_MIN (-32768)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define offsetof __builtin_offsetof
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
