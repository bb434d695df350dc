// The vendor compiler's keywords and macros.

#define __global__ __attribute__((annotate("kernel")))
#define __vector__ __attribute__((annotate("vector")))
#define __cube__ __attribute__((annotate("cube")))
#define __mix__(cubes, vectors) __attribute__((annotate("vectors " #vectors)))
#define __aicore__
#define __aicpu__
#define __host__
#define __host_aicore__
#define __simd_vf__
#define __simd_callee__
#define __simt_vf__
#define __simt_callee__
#define __launch_bounds__(...)
#define __kfc_workspace__
#define __forceinline__ inline
#define __gm__
#define __ubuf__
#define __local_mem__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __biasbuf__
#define __VEC_SCOPE__
#if __NPU_ARCH__ == 3510
#define __CCE_AICORE__ 310
#define __DAV_C310__ 1
#else
#define __CCE_AICORE__ 220
#endif

#define GM_ADDR uint8_t*
#define g_coreType tileplan_core()
#define ASCEND_IS_AIC (tileplan_core() == 1)
#define ASCEND_IS_AIV (tileplan_core() == 2)
#define ASCEND_IS_NOT_AIC (tileplan_core() != 1)
#define ASCEND_IS_NOT_AIV (tileplan_core() != 2)
#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_NOT_AIC ASCEND_IS_NOT_AIC
#define ASC_IS_NOT_AIV ASCEND_IS_NOT_AIV
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_TASK_TYPE_DEFAULT(...)
#define KERNEL_TASK_TYPE(...)
#define REGISTER_TILING_DEFAULT(...)
#define TILING_KEY_IS(key) tileplan_tilingKey(key)
#define GET_TILING_DATA(name, ...) tileplan_Any name
#define GET_TILING_DATA_WITH_STRUCT(type, name, ...) tileplan_Any name
#define GET_TILING_DATA_MEMBER(type, member, name, ...) tileplan_Any name

#define BEGIN_TILING_DATA_DEF(name) struct name : tileplan_Open {
#define TILING_DATA_FIELD_DEF(type, name) type name
#define TILING_DATA_FIELD_DEF_ARR(type, count, name) type name[count]
#define TILING_DATA_FIELD_DEF_STRUCT(type, name) tileplan_Any name
#define END_TILING_DATA_DEF }
#define REGISTER_TILING_DATA_CLASS(...)

#define EXTERN_IMPL_BUFPOOL(name, position, slots)          \
public:                                                     \
    static constexpr AscendC::TPosition poolPos = position; \
    static constexpr uint32_t bufSize = slots;              \
    void Init() {}                                          \
    void Reset() {                                          \
        tileplan_resetPool(*this, true);                    \
    }                                                       \
    uint32_t GetCurAddr() {                                 \
        return tileplan_cursor(*this);                      \
    }                                                       \
    void SetCurAddr(uint32_t to) {                          \
        tileplan_seek(*this, to);                           \
    }                                                       \
    uint8_t GetCurBufSize() {                               \
        return tileplan_unknown("slots");                   \
    }                                                       \
    void SetCurBufSize(uint8_t) {}                          \
    uint8_t* GetBufHandle(uint8_t) {                        \
        return nullptr;                                     \
    }
