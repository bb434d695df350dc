#include "tests/ui/support/sample_kernels.h"

namespace tileplan::test {

const char* const kPlainKernel = R"(import tilelang.ascend.language as T


def staged(rows=64, stages=2):
    assert rows <= 1024, "too many rows"

    @T.prim_func
    def main(X: T.Tensor((4096, 1024), "float32"), W: T.Tensor((4096, 1024), "float16")):
        with T.Kernel(1) as bx:
            a = T.alloc_shared((rows, 128), "float32")  # the input
            b = T.alloc_shared((rows, 64), "float32")
            c = T.alloc_shared((32, 64), "float32")
            w = T.alloc_l1((128, 128), "float16")
            T.annotate_buffer_versions({w: stages})
            T.copy(X[0, 0], a)
            T.copy(X[0, 128], b)
            T.copy(X[0, 256], c)
            for k in T.Pipelined(16, num_stages=stages):
                T.copy(W[k * 128, 0], w)

    return main
)";

std::string piledKernel(int count) {
    return replaced(R"(import tilelang.ascend.language as T


@T.prim_func
def main(X: T.Tensor((1024,), "float32")):
    with T.Kernel(1) as bx:
        parts = [T.alloc_shared((8,), "float32") for _ in range(COUNT)]
        T.annotate_buffer_versions({part: 1 for part in parts})
        T.annotate_buffer_offsets({part: 0 for part in parts})
        for part in parts:
            T.copy(X[0], part)
)",
                    "COUNT", std::to_string(count));
}

}  // namespace tileplan::test
