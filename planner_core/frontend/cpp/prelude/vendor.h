// The vendor's element types, constants and allocators. Each allocator hands its call to the reader.

#define TILEPLAN_ELEMENT(name, bytes)  \
    struct name : tileplan_Open {      \
        template <class... T>          \
        constexpr name(const T&...) {} \
        char tileplan_bytes[bytes];    \
    }

namespace std {
/// Unknown but for its element type, from which a host function's template arguments are often deduced.
template <class Element>
struct vector : tileplan_Any {
    template <class... T>
    vector(const T&...) {}
    using tileplan_Any::operator=;
};
}  // namespace std

using half = _Float16;
using bfloat16_t = __bf16;
using float16_t = half;
using float32_t = float;
TILEPLAN_ELEMENT(hifloat8_t, 1);
TILEPLAN_ELEMENT(fp8_e4m3fn_t, 1);
TILEPLAN_ELEMENT(fp8_e5m2_t, 1);
TILEPLAN_ELEMENT(fp8_e8m0_t, 1);
TILEPLAN_ELEMENT(fp4x2_e2m1_t, 1);
TILEPLAN_ELEMENT(fp4x2_e1m2_t, 1);
TILEPLAN_ELEMENT(complex32, 4);
TILEPLAN_ELEMENT(complex64, 8);
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

namespace AscendC {
enum class TPosition : uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX
};
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
using QuePosition = TPosition;
// clang-format off
enum class HardEvent : uint8_t {
    MTE2_MTE1, MTE1_MTE2, MTE1_M, M_MTE1, MTE2_V, V_MTE2, MTE3_V, V_MTE3, M_V, V_M, V_V, MTE3_MTE1, MTE1_MTE3, MTE1_V,
    MTE2_M, M_MTE2, V_MTE1, M_FIX, FIX_M, MTE3_MTE2, MTE2_MTE3, S_V, V_S, S_MTE2, MTE2_S, S_MTE3, MTE3_S, MTE2_FIX,
    FIX_MTE2, FIX_S, M_S, FIX_MTE3, MTE1_FIX, FIX_MTE1, FIX_FIX, FIX_V, V_FIX, MAX
};
// clang-format on
}  // namespace AscendC

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };

namespace AscendC {
namespace Reg {
/// Unknown but for its element type, from which template arguments are deduced.
template <class Element, auto... Trait>
struct RegTensor : tileplan_Any {
    using tileplan_Any::operator=;
};
}  // namespace Reg
namespace MicroAPI {
using namespace Reg;
}
namespace Simt {}
}  // namespace AscendC
namespace matmul {}

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };

// These are declared so that their pipes are known also where a template or a macro gives them.
namespace AscendC {
template <HardEvent Event, class Id>
void SetFlag(Id id);
template <HardEvent Event, class Id>
void WaitFlag(Id id);
template <pipe_t Pipe>
void PipeBarrier();
}  // namespace AscendC

/// 1 on a cube core, 2 on a vector core.
int tileplan_core();
bool tileplan_tilingKey(uint64_t key);
template <class... Keys>
bool tileplan_anyKey(Keys... keys) {
    return (tileplan_tilingKey(keys) || ...);
}
void tileplan_taskType(const char* name, bool applies);
int tileplan_argument(const char* name, char kind, int bits, std::initializer_list<uint64_t> values);
int tileplan_choice(std::initializer_list<int> parts);

/// What a queue's TQueConfig asks for. A size of 0 is left to InitBuffer.
struct tileplan_Rules {
    bool isShared;
    uint32_t bytes;
    uint32_t slots;
    uint32_t mutexesOfSlot;
};
template <class Element, class Buffer>
void tileplan_carve(Buffer& buffer, uint32_t count, uint32_t offset);
template <class Element, class Tensor>
void tileplan_tensor(Tensor& tensor, AscendC::TPosition position, uint32_t address, uint32_t count);
template <class Element, class Tensor, class Source>
void tileplan_view(Tensor& tensor, const Source& source);
template <class Allocator>
void tileplan_openAllocator(Allocator& allocator, AscendC::Hardware pool);
template <class Element, class Tensor, class Allocator>
void tileplan_allocate(Tensor& tensor, Allocator& allocator, AscendC::Hardware pool, uint32_t count);
/// `from` is the pipe or a buffer pool.
template <class Queue, class From>
void tileplan_queue(Queue& queue, From& from, AscendC::TPosition position, uint8_t slots, uint32_t bytes,
                    tileplan_Rules rules, AscendC::TPosition source, AscendC::TPosition destination);
template <class Queue, class From>
void tileplan_slot(Queue& queue, From* from, AscendC::TPosition position, uint32_t slot, uint32_t address,
                   uint32_t bytes, AscendC::TPosition source, AscendC::TPosition destination);
template <class Pool, class From>
void tileplan_openPool(Pool& pool, From& from, AscendC::TPosition position, uint32_t bytes, uint32_t slots);
template <class Pool, class Other>
void tileplan_sharePool(Pool& pool, Other& other, uint32_t slots, uint32_t bytes);
template <class Pool>
void tileplan_resetPool(Pool& pool, bool keepsStart);
void tileplan_resetPipe(bool isNew);
template <class From>
uint32_t tileplan_cursor(const From& from);
template <class From>
void tileplan_seek(From& from, uint32_t address);

namespace AscendC {

TILEPLAN_ELEMENT(int4b_t, 1);
TILEPLAN_ELEMENT(uint4b_t, 1);
TILEPLAN_ELEMENT(int2b_t, 1);
TILEPLAN_ELEMENT(uint2b_t, 1);
TILEPLAN_ELEMENT(uint1b_t, 1);
using ::fp4x2_e1m2_t, ::fp4x2_e2m1_t, ::fp8_e4m3fn_t, ::fp8_e5m2_t, ::fp8_e8m0_t, ::complex32, ::complex64;

constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;
constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
constexpr int32_t DEFAULT_C0_SIZE = 32;
constexpr int32_t DEFAULT_BLK_NUM = 8;
constexpr int32_t DEFAULT_BLOCK_SIZE = 256;
constexpr int32_t BLOCK_CUBE = 16;
constexpr int32_t K_MAX_DIM = 8;
constexpr uint32_t HCCL_MAX_RANK_NUM = 32;
constexpr int32_t CUBE_MAX_SIZE = 256;
constexpr int32_t BYTE_PER_FRACTAL = 512;
constexpr uint32_t VECTOR_REG_WIDTH = 256;
constexpr uint32_t TOTAL_L0A_SIZE = 64 * 1024;
constexpr uint32_t TOTAL_L0B_SIZE = 64 * 1024;
constexpr uint32_t TOTAL_UB_SIZE = TILEPLAN_UB;
constexpr uint32_t TMP_UB_OFFSET = TILEPLAN_FREE_UB;
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = __NPU_ARCH__ == 3002 ? 184 * 1024 : TMP_UB_OFFSET;
constexpr uint32_t TOTAL_L1_SIZE = TILEPLAN_L1;
constexpr uint32_t TOTAL_L0C_SIZE = TILEPLAN_L0C;

constexpr uint32_t GetVecLen() {
    return VECTOR_REG_WIDTH;
}
constexpr int16_t GetDataBlockSizeInBytes() {
    return ONE_BLK_SIZE;
}
constexpr uint32_t DivCeil(uint32_t value, uint32_t step) {
    return (value + step - 1) / step;
}
constexpr uint32_t Ceil(uint32_t value, uint32_t step) {
    return DivCeil(value, step);
}
constexpr uint32_t ConstCeil(uint32_t value, uint32_t step) {
    return DivCeil(value, step);
}
constexpr int32_t CeilDivision(int32_t value, int32_t step) {
    return step == 0 ? 0 : DivCeil(value, step);
}
constexpr uint32_t AlignUp(uint32_t value, uint32_t step) {
    return DivCeil(value, step) * step;
}
int64_t GetBlockNum();

template <class A, class B>
using IsSameType = std::is_same<A, B>;
template <bool B, class Yes, class No>
using Conditional = std::conditional<B, Yes, No>;
template <class T, class... Others>
constexpr bool SupportType() {
    return (__is_same(T, Others) || ...);
}

template <class T, TPosition Position = TPosition::GM, class L = Layout<Shape<>, Stride<>>>
struct TensorTrait : tileplan_Open {
    using LiteType = T;
    using LiteLayoutType = L;
    static constexpr TPosition tPos = Position;
    TensorTrait(const L& = {}) {}
};
template <class T, TPosition Position, class L>
TensorTrait<T, Position, L> MakeTensorTrait(const L& layout) {
    return {layout};
}

template <class T>
struct tileplan_Element {
    using Type = T;
};
template <class T, TPosition Position, class L>
struct tileplan_Element<TensorTrait<T, Position, L>> {
    using Type = T;
};
template <class T>
using PrimT = typename tileplan_Element<T>::Type;
template <class T>
concept tileplan_IsTrait = !__is_same(T, PrimT<T>);

template <TPosition Position, auto Format, class Element, auto... Rest>
struct MatmulType {
    using T = Element;
};

template <class T>
struct GlobalTensor : tileplan_Open {
    GlobalTensor operator[](uint64_t) const { return {}; }
    tileplan_Any& operator()(uint64_t) const;
};

struct TBuffAddr {
    uint32_t dataLen;
    uint32_t bufferAddr;
    uint8_t* bufferHandle;
    uint8_t logicPos;
};

/// The reader knows an address by its parameter's name.
template <class T>
struct LocalTensor : tileplan_Open {
    using PrimType = PrimT<T>;
    LocalTensor() = default;
    LocalTensor(TPosition position, uint32_t tileplan_address, uint32_t tileplan_count) {
        tileplan_tensor<T>(*this, position, tileplan_address, tileplan_count);
    }
    template <class L = typename std::conditional_t<tileplan_IsTrait<T>, T, TensorTrait<T>>::LiteLayoutType>
        requires tileplan_IsTrait<T>
    LocalTensor(uint32_t tileplan_address, const L& layout = {}) {
        tileplan_tensor<PrimType>(*this, T::tPos, tileplan_address, layout.GetSize());
    }
    void SetAddr(const TBuffAddr& where) {
        LocalTensor<uint8_t> bytes(static_cast<TPosition>(where.logicPos), where.bufferAddr, where.dataLen);
        tileplan_view<PrimType>(*this, bytes);
    }
    template <class U>
    LocalTensor<U> ReinterpretCast() const {
        LocalTensor<U> view;
        tileplan_view<PrimT<U>>(view, *this);
        return view;
    }
    LocalTensor operator[](uint32_t) const { return {}; }
    tileplan_Any& operator()(uint32_t) const;
    uint32_t GetSize() const;
    uint64_t GetPhyAddr() const;
    uint64_t GetPhyAddr(uint32_t) const;
};

template <Hardware Pool = Hardware::UB>
struct LocalMemAllocator : tileplan_Open {
    LocalMemAllocator() { tileplan_openAllocator(*this, Pool); }
    uint32_t GetCurAddr() const { return tileplan_cursor(*this); }

    template <class T, class Count>
    LocalTensor<T> Alloc(const Count& tileplan_count) {
        LocalTensor<T> tensor;
        if constexpr (tileplan_IsTrait<T>) {
            tileplan_allocate<PrimT<T>>(tensor, *this, Pool, tileplan_count.GetSize());
        } else {
            tileplan_allocate<T>(tensor, *this, Pool, tileplan_count);
        }
        return tensor;
    }
    template <TPosition Position, class T>
    LocalTensor<T> Alloc(uint32_t tileplan_count) {
        return Alloc<T>(tileplan_count);
    }
    template <class T, uint32_t tileplan_count>
    LocalTensor<T> Alloc() {
        return Alloc<T>(tileplan_count);
    }
    template <TPosition Position, class T, uint32_t tileplan_count>
    LocalTensor<T> Alloc() {
        return Alloc<T>(tileplan_count);
    }
    template <class T>
    LocalTensor<T> Alloc() {
        return Alloc<T>(typename T::LiteLayoutType());
    }
};

struct TQueConfig {
    bool nd2nz = false;
    bool nz2nd = false;
    bool scmBlockGroup = false;
    uint32_t bufferLen = 0;
    uint32_t bufferNumber = 0;
    uint32_t consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false;
    bool enableLoopQueue = false;
};
constexpr tileplan_Rules tileplan_rulesOf(int mask) {
    return {(mask & 4) != 0, 0, 0, 1};
}
constexpr tileplan_Rules tileplan_rulesOf(const TQueConfig* config) {
    return {config->scmBlockGroup, config->bufferLen, config->bufferNumber, config->consumerSize > 1 ? 2U : 1U};
}

/// A TQue has its own position for its source and its destination.
template <TPosition Position, TPosition Source = TPosition::MAX, TPosition Destination = TPosition::MAX>
struct tileplan_Buffer : tileplan_Open {
    static constexpr TPosition tileplan_position = Position;
    static constexpr TPosition tileplan_source = Source;
    static constexpr TPosition tileplan_destination = Destination;
    template <class T, class... Rest>
    LocalTensor<T> Get(Rest...) {
        LocalTensor<T> view;
        tileplan_view<PrimT<T>>(view, *this);
        return view;
    }
    template <class T>
    LocalTensor<T> AllocTensor() {
        return Get<T>();
    }
    template <class T>
    void AllocTensor(LocalTensor<T>& into) {
        into = Get<T>();
    }
    template <class T>
    LocalTensor<T> DeQue() {
        return Get<T>();
    }
    template <TPosition, TPosition, class T>
    LocalTensor<T> DeQue() {
        return Get<T>();
    }
    template <class T>
    void DeQue(LocalTensor<T>& into) {
        into = Get<T>();
    }
    template <class T>
    LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset) {
        tileplan_carve<PrimT<T>>(*this, count, offset);
        return {};
    }
    template <class From>
    void InitBufHandle(From* from, uint32_t slot, uint8_t*, uint32_t address, uint32_t bytes) {
        tileplan_slot(*this, from, Position, slot, address, bytes, Source, Destination);
    }
};

template <TPosition Source, TPosition Destination, auto Depth, auto Mask = 0>
struct TQueBind : tileplan_Buffer<Destination == TPosition::GM || Destination == TPosition::CO2 ? Source : Destination,
                                  Source, Destination> {
    static constexpr tileplan_Rules tileplan_rules = tileplan_rulesOf(Mask);
};
template <TPosition Position, auto Depth, auto Mask = 0>
struct TQue : tileplan_Buffer<Position, Position, Position> {
    static constexpr tileplan_Rules tileplan_rules = tileplan_rulesOf(Mask);
};
template <TPosition Source, auto Depth = 1, auto Mask = 0>
using TSCM = TQueBind<Source, TPosition::TSCM, Depth, Mask>;
template <TPosition Position = TPosition::LCM>
struct TBuf : tileplan_Buffer<Position> {
    static constexpr tileplan_Rules tileplan_rules = {};
};

/// What TPipe and TBufPool have in common.
struct tileplan_Source : tileplan_Open {
    template <class Queue>
    bool InitBuffer(Queue& queue, uint8_t tileplan_slots, uint32_t tileplan_count) {
        tileplan_queue(queue, *this, Queue::tileplan_position, tileplan_slots, tileplan_count, Queue::tileplan_rules,
                       Queue::tileplan_source, Queue::tileplan_destination);
        return true;
    }
    template <class Buffer>
    bool InitBuffer(Buffer& buffer, uint32_t tileplan_count) {
        return InitBuffer(buffer, 1, tileplan_count);
    }
    template <class Queue, class A, class B, class... Rest>
    bool InitBuffer(Queue& queue, const Std::tuple<A, B>& first, const Rest&... rest) {
        uint32_t slot = 0;
        queue.InitBufHandle(this, slot, nullptr, first.head, first.tail.head);
        (queue.InitBufHandle(this, ++slot, nullptr, rest.head, rest.tail.head), ...);
        return true;
    }
    template <class Pool>
    bool InitBufPool(Pool& pool, uint32_t bytes) {
        tileplan_openPool(pool, *this, Pool::poolPos, bytes, Pool::bufSize);
        return true;
    }
    template <class Pool, class Other>
    bool InitBufPool(Pool& pool, uint32_t bytes, Other& other) {
        tileplan_sharePool(pool, other, Pool::bufSize, bytes);
        return true;
    }
};

struct TPipe : tileplan_Source {
    TPipe() { tileplan_resetPipe(true); }
    void Init() { tileplan_resetPipe(false); }
    void Reset() { tileplan_resetPipe(false); }
    void Destroy() { PipeBarrier<PIPE_ALL>(); }
};

template <TPosition Position, uint32_t Slots = 4>
struct TBufPool : tileplan_Source {
    static constexpr TPosition poolPos = Position;
    static constexpr uint32_t bufSize = __NPU_ARCH__ == 2201 && Slots > 16 ? 16 : Slots;
    void Reset() { tileplan_resetPool(*this, __NPU_ARCH__ == 3510 || __NPU_ARCH__ == 5102); }
};

}  // namespace AscendC

AscendC::TPipe* GetTPipePtr();
namespace AscendC {
using ::GetTPipePtr;
}
