#include "planner_core/frontend/cpp/run/harmless.h"

#include <map>
#include <string>

#include "planner_core/base/strings.h"

namespace tileplan::ascend_c {
namespace {

class HarmTable {
public:
    HarmTable(std::initializer_list<std::pair<std::string_view, Harm>> rows) {
        for (const auto& [names, harm] : rows) {
            for (std::string& name : splitAt(names, ' ')) {
                harms_.emplace(std::move(name), harm);
            }
        }
    }

    Harm of(std::string_view name) const {
        const auto found = harms_.find(name);
        return found == harms_.end() ? Harm::Any : found->second;
    }

private:
    std::map<std::string, Harm, std::less<>> harms_;
};

const HarmTable kOnAnyProcessor = {
    // The C library prints, tests or computes with these.
    {"printf fprintf puts fflush assert abort exit abs fabs ceil floor round sqrt exp log log2 pow strlen strcmp atoi "
     "malloc free",
     Harm::None},
    // These take numbers by value or by const reference.
    {"min max clamp gcd lcm to_string stoi stol stoul atol", Harm::None},
    // These fill the memory that they are pointed to.
    {"memcpy memcpy_s memmove memset memset_s", Harm::Pointers},
};

const HarmTable kOnDevice = {
    // The vendor's basic API. These work on tensors, registers and flags, and no form of them takes an integer by a
    // reference that is not const. GatherMask and UpdateMask do, so they are not here.
    {"Abs AbsSub Add AddC AddDeqRelu AddRelu AddReluCast Adds AllocMutexID And Ands Arange AtomicAdd AtomicCas "
     "AtomicExch AtomicMax AtomicMin Axpy BilinearInterpolation BlockReduceMax BlockReduceMin BlockReduceSum Brcb "
     "Cast CastDeq CastDequant ClearSpr Compare CompareScalar Compares Concat Copy CreateAddrReg CreateMask "
     "CreateVecIndex CrossCoreSetFlag CrossCoreWaitFlag DataCacheCleanAndInvalid DataCachePreload DataCopy "
     "DataCopyL1ToUB DataCopyPad DataSyncBarrier DeInterleave DisableDmaAtomic Div Divs DumpAccChkPoint DumpTensor "
     "Duplicate Exp ExpSub Extract Fill Fixpipe FusedMulAdd FusedMulAddRelu Gather GatherB Gatherb GetBlockIdx "
     "GetCmpMask GetCtrlSpr GetSortLen GetSortOffset GetSpr GetSubBlockIdx GetSubBlockNum GetSysWorkSpacePtr "
     "GetSystemCycle GetTaskRatio GetUserWorkspace IBSet IBWait ICachePreLoad InitConstValue InitSocState "
     "Interleave LeakyRelu Ln LoadAlign LoadData LoadDataUnzip LoadDataWithSparse LoadDataWithStride "
     "LoadDataWithTranspose LoadUnAlign LoadUnAlignPre LocalMemBar Lock Max Maxs Min Mins Mmad MmadMx "
     "MmadWithSparse MrgSort MrgSort4 Mul MulAddDst MulAddRelu MulCast Mull Muls NdDmaDci Neg Not NotifyNextBlock "
     "Or Ors PairReduceSum PipeBarrier Prelu ProposalConcat ProposalExtract Reciprocal ReduceDataBlock ReduceMax "
     "ReduceMin ReducePairElem ReduceRepeat ReduceSum ReleaseMutexID Relu ResetLoopModePara ResetMask RpSort16 "
     "Rsqrt ScalarCast Scatter Select SetAtomicAdd SetAtomicMax SetAtomicMin SetAtomicNone SetAtomicType "
     "SetCmpMask SetCtrlSpr SetDeqScale SetFixPipeConfig SetFixpipeNz2ndFlag SetFixpipePreQuantFlag SetFlag "
     "SetFmatrix SetHF32Mode SetHF32TransMode SetLoadDataBoundary SetLoadDataPaddingValue SetLoadDataRepeat "
     "SetLoadDataRepeatWithStride SetLoopModePara SetMMColumnMajor SetMMLayoutTransform SetMMRowMajor SetMaskCount "
     "SetMaskNorm SetPadValue SetSysWorkspace SetVectorMask ShiftLeft ShiftRight Sort Sort32 Sqrt StoreAlign "
     "StoreUnAlign StoreUnAlignPost Sub SubRelu SubReluCast Subs SyncAll TransDataTo5HD Transpose Trap Truncate "
     "Unlock WaitFlag WaitPreBlock WholeReduceMax WholeReduceMin WholeReduceSum Xor",
     Harm::None},
    // The same for its high-level API, which takes its scratch from what the TPipe has left.
    {"Acosh ArithProgression AscendAntiQuant AscendDequant AscendQuant Broadcast Clamp ClampMax ClampMin CumSum "
     "DropOut Erf "
     "FasterGelu Fmod Frac GeGLU Gelu LayerNorm Log LogSoftMax Mean Normalize Power RmsNorm Sigmoid SimpleSoftMax "
     "SoftMax SoftmaxFlashV2 SoftmaxFlashV3 SoftmaxGrad Sum SwiGLU TopK WelfordUpdate Where",
     Harm::None},
    // Its compiler's built-ins and macros that wait, print or test.
    {"set_flag wait_flag pipe_barrier asc_sync_notify asc_sync_wait asc_sync_pipe get_block_idx get_block_num PRINTF "
     "ascendc_assert",
     Harm::None},
    // These run a vector function on copies of their arguments.
    {"asc_vf_call VF_CALL", Harm::Pointers},
};

const HarmTable kOnHost = {
    // The vendor's runtime is in C, which has no references, and these call nothing back.
    {"aclInit aclFinalize aclrtSetDevice aclrtResetDevice aclrtDestroyStream aclrtDestroyContext aclrtFree "
     "aclrtFreeHost aclrtSynchronizeStream aclrtSynchronizeDevice",
     Harm::None},
    {"aclrtCreateStream aclrtCreateContext aclrtGetDevice aclrtMalloc aclrtMallocHost aclrtMemcpy aclrtMemcpyAsync "
     "aclrtMemset",
     Harm::Pointers},
    // The same for files in C.
    {"open close write fopen fclose fwrite S_ISREG", Harm::None},
    {"stat read fread", Harm::Pointers},
};

// Tensors, queues and the TPipe take numbers by value. These move data or events, and take no memory.
const HarmTable kVendorMethods = {
    {"operator() GetValue SetValue GetPhyAddr GetSize GetLength GetPosition GetShapeInfo SetShapeInfo GetUserTag "
     "SetUserTag SetGlobalBuffer SetL2CacheHint Print EnQue FreeTensor FreeAllEvent HasTensorInQue HasIdleBuffer "
     "VacantInQue GetTensorCountInQue FetchEventID AllocEventID ReleaseEventID",
     Harm::None},
    {"SetSize SetBufferLen SetAddr SetAddrWithOffset", Harm::Object},
};

const HarmTable kTypes = {
    // The vendor's records of parameters, which have no references among their members.
    {"BinaryRepeatParams BrcbRepeatParams CopyRepeatParams DataCopyCO12DstParams DataCopyEnhancedParams "
     "DataCopyExtParams DataCopyPadExtParams DataCopyPadParams DataCopyParams Dn2NzParams FixpipeParamsArch3510 "
     "FixpipeParamsC310 FixpipeParamsV220 GatherMaskParams GatherRepeatParams InitConstValueParams "
     "LoadData2DMxParams LoadData2DParams LoadData2DParamsV2 LoadData2dParams LoadData2dTransposeParams "
     "LoadData3DParamsV2 LoadData3DParamsV2Pro LoopModeParams MmadParams MrgSort4Info MrgSortSrcList Nd2NzParams "
     "Nz2NdParamsFull ShapeInfo SliceInfo SoftMaxShapeInfo SumParams TopKInfo TransDataTo5HDParams "
     "TransposeParamsExt UnaryRepeatParams",
     Harm::None},
    // The same for the tiling data of its libraries.
    {"LayerNormTiling LogSoftMaxTiling RmsNormTiling SoftMaxTiling TCubeTiling TopkTiling", Harm::None},
    // Its names for integers, pointers and registers.
    {"event_t TEventID MutexID aclrtStream aclrtContext aclError RegTensor MaskReg Dim3 dim3", Harm::None},
    // Standard containers keep copies.
    {"vector string", Harm::Pointers},
};

}  // namespace

Harm harmOfFunction(std::string_view name, bool isOnHost) {
    return std::min(kOnAnyProcessor.of(name), (isOnHost ? kOnHost : kOnDevice).of(name));
}

Harm harmOfVendorMethod(std::string_view name) {
    return kVendorMethods.of(name);
}

Harm harmOfType(std::string_view name) {
    return kTypes.of(name);
}

bool isTilingSetter(std::string_view type, std::string_view method) {
    return (type == "MatmulApiTiling" || type == "MultiCoreMatmulTiling" || type == "BatchMatmulTiling") &&
           (method.starts_with("Set") || method.starts_with("Enable"));
}

bool isEventType(std::string_view name) {
    return name == "event_t" || name == "TEventID" || name == "MutexID";
}

bool isLibraryNamespace(std::string_view name) {
    return name == "AscendC" || name == "Reg" || name == "MicroAPI" || name == "Simt" || name == "std";
}

}  // namespace tileplan::ascend_c
