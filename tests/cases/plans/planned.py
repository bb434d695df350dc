import tilelang
import tilelang.language as T


@tilelang.jit(pass_configs={tilelang.PassConfigKey.TL_ASCEND_MEMORY_PLANNING: True})
def build():
    @T.prim_func
    def main(X: T.Tensor((240, 256), "float32"), Y: T.Tensor((240, 256), "float32")):
        with T.Kernel(1, is_npu=True) as (cid, vid):
            a = T.alloc_ub((80, 256), "float32")
            b = T.alloc_ub((80, 256), "float32")
            c = T.alloc_ub((80, 256), "float32")
            T.copy(X[0, 0], a)
            T.copy(a, Y[0, 0])
            T.copy(X[80, 0], b)
            T.copy(b, Y[80, 0])
            T.copy(X[160, 0], c)
            T.copy(c, Y[160, 0])

    return main
