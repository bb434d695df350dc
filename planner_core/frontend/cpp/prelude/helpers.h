// The helpers that the vendor installs for operators' kernels. Each part is there only if its header is asked for.

#ifdef TILEPLAN_BASE_HELPERS
namespace Ops::Base {

template <class T>
constexpr T CeilDiv(T a, T b) {
    return (static_cast<uint64_t>(a) + static_cast<uint64_t>(b) - 1) / static_cast<uint64_t>(b);
}
template <class T>
constexpr T CeilAlign(T a, T b) {
    return CeilDiv<uint64_t>(a, b) * b;
}
template <class T>
constexpr T FloorDiv(T a, T b) {
    return a / b;
}
template <class T>
constexpr T FloorAlign(T a, T b) {
    return a / b * b;
}
constexpr uint32_t GetUbBlockSize() {
    return 32;
}
constexpr uint32_t GetVRegSize() {
    return 256;
}

}  // namespace Ops::Base
#endif

#ifdef TILEPLAN_COMMON_HELPERS
namespace ops {

template <class A, class B>
using IsSame = std::is_same<A, B>;
template <class T>
constexpr T FloorDiv(T a, T b) {
    return b == 0 ? a : a / b;
}
template <class T>
constexpr T CeilDiv(T a, T b) {
    return b == 0 ? a : (a + b - 1) / b;
}
template <class T>
constexpr T Ceil(T a, T b) {
    return (a + b - 1) / b;
}
template <class T>
constexpr T CeilAlign(T a, T b) {
    return Ceil(a, b) * b;
}
template <class T>
constexpr T Aligned(T a, T b) {
    return b == 0 ? a : CeilAlign(a, b);
}

}  // namespace ops

namespace platform {

constexpr bool IsDataCopyPadSupport() {
    return __CCE_AICORE__ == 220;
}
constexpr uint32_t GetUbBlockSize() {
    return 32;
}
constexpr uint32_t GetVRegSize() {
    return 256;
}

}  // namespace platform

namespace PlatformSocInfo {
using platform::IsDataCopyPadSupport;
}
#define KERNEL_API extern "C" __global__ __aicore__
#endif
