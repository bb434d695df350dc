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
#define LAUNCH_BOUND(...)
#define __BLOCK_LOCAL__
#define __tiling_data_ptr__
#if __NPU_ARCH__ == 3510
#define __CCE_AICORE__ 310
#define __DAV_C310__ 1
#else
#define __CCE_AICORE__ (__NPU_ARCH__ / 10)
#endif
#if __NPU_ARCH__ == 2002
#define __DAV_M200__ 1
#elif __NPU_ARCH__ == 1001
#define __DAV_C100__ 1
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
#define KERNEL_TASK_TYPE_DEFAULT(type) tileplan_taskType(#type, true)
#define KERNEL_TASK_TYPE(key, type) tileplan_taskType(#type, TILING_KEY_IS(key))
#define TILING_KEY_IS(key) (tileplan_tilingKey(key))
#define TILING_KEY_LIST(...) (tileplan_anyKey(__VA_ARGS__))

#define REGISTER_TILING_DEFAULT(...) using tileplan_Tiling = __VA_ARGS__
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING
#define GET_TILING_DATA(name, ...) GET_TILING_DATA_WITH_STRUCT(tileplan_Tiling, name)
#define GET_TILING_DATA_WITH_STRUCT(type, name, ...) \
    auto& name = tileplan_fresh<type>();             \
    tileplan_ask("tiling", name)
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, ...) \
    auto* name = &tileplan_fresh<type>();                \
    tileplan_ask("tiling", *name)
#define GET_TILING_DATA_MEMBER(type, member, name, ...) \
    auto name = [](auto& tiling) {                      \
        tileplan_ask("tiling", tiling);                 \
        if constexpr (requires { tiling.member; }) {    \
            return tiling.member;                       \
        } else {                                        \
            return tiling.tileplan_member(#member);     \
        }                                               \
    }(tileplan_fresh<type>())

// The legal arguments of a kernel's template. These functions are looked at, and never run.
#define TILEPLAN_ARGUMENT(name, kind, bits, ...) tileplan_argument(#name, kind, bits, {__VA_ARGS__})
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) TILEPLAN_ARGUMENT(name, 'n', bits, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) TILEPLAN_ARGUMENT(name, 'b', 1, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) TILEPLAN_ARGUMENT(name, 'c', 8, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_UINT_SEL(name, ...) ASCENDC_TPL_UINT_DECL(name, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) 0
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) 0
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) 0
#define ASCENDC_TPL_ARGS_SEL(...) tileplan_choice({__VA_ARGS__})
#define ASCENDC_TPL_ARGS_DECL(type, ...) \
    inline void tileplan_declared() {    \
        tileplan_choice({__VA_ARGS__});  \
    }
#ifdef TILEPLAN_HAS_KEY
#define ASCENDC_TPL_SEL(...)
#else
#define ASCENDC_TPL_SEL(...)            \
    inline void tileplan_selected() {   \
        tileplan_choice({__VA_ARGS__}); \
    }
#endif

#define BEGIN_TILING_DATA_DEF(name) struct name : tileplan_OpenAs<name> {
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
