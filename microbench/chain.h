/*
 * A loop of additions, each of which needs the last one's result and so takes one cycle on any
 * current core. An emulator runs it many times faster than as many instructions of cpu_spin().
 */
#ifndef MICROBENCH_CHAIN_H
#define MICROBENCH_CHAIN_H

#include "microbench/cpu.h"

#define CHAIN_TURN_ADDS 62
#define CHAIN_TURN_INSNS 64

/* For an asm statement with the operands "turns", above 0, and "sum". */
#if defined(__x86_64__)
#define CHAIN_LOOP "1: .rept 62; add %[sum], %[sum]; .endr; dec %[turns]; jnz 1b\n"
#else
#define CHAIN_LOOP \
	"1: .rept 62; add %[sum], %[sum], %[sum]; .endr; subs %[turns], %[turns], #1; b.ne 1b\n"
#endif

ALWAYS_INLINE void chain_run(uint64_t turns)
{
	uint64_t sum = 1;

	__asm__ volatile(CHAIN_LOOP : [turns] "+r"(turns), [sum] "+r"(sum) : : "cc", "memory");
}

#endif
