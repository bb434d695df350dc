// The vendor's tuples and layouts, as far as the size of a TensorTrait needs them.

namespace AscendC {
namespace Std {

using namespace std;

template <size_t N>
using Int = integral_constant<size_t, N>;

template <class... T>
struct tuple {};
template <class Head, class... Tail>
struct tuple<Head, Tail...> {
    constexpr tuple() : head(), tail() {}
    constexpr tuple(const Head& first, const Tail&... rest) : head(first), tail(rest...) {}
    Head head;
    tuple<Tail...> tail;
};

template <class T>
struct tuple_size;
template <class... T>
struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};

template <size_t I, class... T>
constexpr auto& get(tuple<T...>& all) {
    if constexpr (I == 0) {
        return all.head;
    } else {
        return get<I - 1>(all.tail);
    }
}
template <size_t I, class... T>
constexpr auto get(const tuple<T...>& all) {
    if constexpr (I == 0) {
        return all.head;
    } else {
        return get<I - 1>(all.tail);
    }
}

template <class... T>
constexpr tuple<T...> make_tuple(const T&... parts) {
    return {parts...};
}

}  // namespace Std

template <class... T>
using Shape = Std::tuple<T...>;
template <class... T>
using Stride = Std::tuple<T...>;

template <class... T>
constexpr Shape<T...> MakeShape(const T&... parts) {
    return {parts...};
}
template <class... T>
constexpr Stride<T...> MakeStride(const T&... parts) {
    return {parts...};
}

/// An axis is one number, or a pair whose second number is the outer one.
template <class T>
constexpr uint32_t tileplan_outer(const T& axis) {
    if constexpr (requires { axis.tail; }) {
        return axis.tail.head;
    } else {
        return axis;
    }
}

template <class S, class D>
struct Layout : tileplan_Open {
    constexpr Layout(const S& extents = {}, const D& steps = {}) : shape(extents), stride(steps) {}
    constexpr S GetShape() const { return shape; }
    constexpr D GetStride() const { return stride; }
    /// The longer reach of the two axes, gaps included.
    constexpr uint32_t GetSize() const {
        if constexpr (requires { shape.tail.head; } && !requires { shape.tail.tail.head; }) {
            return std::max(tileplan_outer(shape.head) * tileplan_outer(stride.head),
                            tileplan_outer(shape.tail.head) * tileplan_outer(stride.tail.head));
        } else {
            return 0;
        }
    }
    S shape;
    D stride;
};

template <class S, class D>
constexpr Layout<S, D> MakeLayout(const S& shape, const D& stride) {
    return {shape, stride};
}

}  // namespace AscendC
