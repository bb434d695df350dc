import tilelang
import tilelang.language as T


@tilelang.jit()
def build():
    @T.prim_func
    def main(X: T.Tensor((512, 256), "float32"), Y: T.Tensor((512, 256), "float32")):
        with T.Kernel(1, is_npu=True) as (cid, vid):
            first = T.alloc_ub((128, 256), "float32")
            second = T.alloc_ub((128, 256), "float32")
            third = T.alloc_ub((8, 256), "float32")
            # tileplan: apart(second, third)
            with T.Scope("V"):
                T.copy(X[0, 0], first)
                T.set_flag("mte2", "mte3", 0)
                T.wait_flag("mte2", "mte3", 0)
                T.copy(first, Y[0, 0])
                T.copy(X[128, 0], second)
                T.copy(X[256, 0], third)
                T.set_flag("mte2", "mte3", 1)
                T.wait_flag("mte2", "mte3", 1)
                T.copy(second, Y[128, 0])
                T.copy(third, Y[256, 0])

    return main
