// The most that one core does with the instructions that the prior uses.

#ifndef EYEBAKE_TESTS_BENCH_ENGINE_PLAIN_LOOP_H_
#define EYEBAKE_TESTS_BENCH_ENGINE_PLAIN_LOOP_H_

#include <cstdint>

namespace eyebake {

// So many multiplications and additions, in registers and not fused.
float PlainMultiplyAdds(int64_t count);

}  // namespace eyebake

#endif  // EYEBAKE_TESTS_BENCH_ENGINE_PLAIN_LOOP_H_
