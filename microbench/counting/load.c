#include "microbench/counting/load.h"

#include "common/io.h"
#include "common/rng.h"
#include "microbench/chain.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LINE_BYTES 64
#define NEAR_BYTES (8 << 10)
#define FAR_BYTES_LEAST (64 << 20)
#define FAR_CACHE_MULTIPLE 4
#define CODE_PAGES 8192
#define FRESH_PAGES 1024

#if defined(__x86_64__)
#define SKIP_IF_ZERO "test %0, %0; jz 1f; nop; 1:"
static const unsigned char return_code[] = { 0xc3 };
#else
#define SKIP_IF_ZERO "cbz %0, 1f; nop; 1:"
static const unsigned char return_code[] = { 0xc0, 0x03, 0x5f, 0xd6 };
#endif

static void run_loop(struct arena *arena, size_t operations)
{
	cpu_spin(operations);
}

static void run_chain(struct arena *arena, size_t operations)
{
	chain_run(operations / CHAIN_TURN_ADDS);
}

static void run_coin_tosses(struct arena *arena, size_t operations)
{
	struct rng rng = { arena->position++ };

	while (operations--)
		__asm__ volatile(SKIP_IF_ZERO : : "r"(rng_next(&rng) >> 63) : "cc");
}

/* Visits all of a power of two of places before it repeats one, with no stride to prefetch. */
ALWAYS_INLINE size_t next_place(size_t place, size_t places)
{
	return (place * 1664525 + 1013904223) & (places - 1);
}

/* The memory holds zeros. Adding one makes each load wait for the last. */
static void run_loads(struct arena *arena, size_t operations)
{
	const volatile unsigned char *base = (unsigned char *)arena->base;
	size_t lines = arena->bytes / LINE_BYTES;
	size_t line = arena->position;

	while (operations--)
		line = next_place(line + base[line * LINE_BYTES], lines);
	arena->position = line;
}

ALWAYS_INLINE void touch_lines(struct arena *arena, size_t operations, bool store)
{
	size_t lines = arena->bytes / LINE_BYTES;
	size_t line = arena->position;
	char *base = arena->base;

	while (operations--) {
		if (store)
			*(volatile char *)(base + line * LINE_BYTES) = 0;
		else
			__builtin_prefetch(base + line * LINE_BYTES);
		line = next_place(line, lines);
	}
	arena->position = line;
}

static void run_stores(struct arena *arena, size_t operations)
{
	touch_lines(arena, operations, true);
}

static void run_prefetches(struct arena *arena, size_t operations)
{
	touch_lines(arena, operations, false);
}

static void run_calls(struct arena *arena, size_t operations)
{
	size_t page_bytes = arena->bytes / CODE_PAGES;
	size_t page = arena->position;
	char *base = arena->base;

	while (operations--) {
		((void (*)(void))(base + page * page_bytes))();
		page = next_place(page, CODE_PAGES);
	}
	arena->position = page;
}

static void run_syscalls(struct arena *arena, size_t operations)
{
	while (operations--)
		syscall(SYS_getppid);
}

/* Cache misses, and then a fault on each of some pages that are given back first. */
static void run_memory(struct arena *arena, size_t operations)
{
	size_t page_bytes = (size_t)getpagesize();

	run_loads(arena, operations);
	madvise(arena->base, FRESH_PAGES * page_bytes, MADV_DONTNEED);
	for (size_t i = 0; i < FRESH_PAGES; i++)
		*(volatile char *)(arena->base + i * page_bytes) = 0;
}

static void run_sleeps(struct arena *arena, size_t operations)
{
	while (operations--)
		usleep(1000);
}

static const struct load loads[] = {
	{ "busy", 30000000, ARENA_NONE, run_chain },
	{ "syscalls", 20000, ARENA_NONE, run_syscalls },
	{ "memory", 100000, ARENA_FAR, run_memory },
	{ "sleep", 25, ARENA_NONE, run_sleeps },
	{ "loop", 2000000, ARENA_NONE, run_loop },
	{ "chain", 5000000, ARENA_NONE, run_chain },
	{ "coin-tosses", 500000, ARENA_NONE, run_coin_tosses },
	{ "near-loads", 1000000, ARENA_NEAR, run_loads },
	{ "near-stores", 1000000, ARENA_NEAR, run_stores },
	{ "far-loads", 200000, ARENA_FAR, run_loads },
	{ "far-stores", 200000, ARENA_FAR, run_stores },
	{ "far-prefetches", 200000, ARENA_FAR, run_prefetches },
	{ "far-calls", 100000, ARENA_CODE, run_calls },
};

static size_t largest_cache_bytes(void)
{
	size_t largest = 0;
	char *text;

	for (int i = 0; (text = io_read_setting("/sys/devices/system/cpu/cpu%d/cache/index%d/size",
						sched_getcpu(), i));
	     i++) {
		size_t bytes = strtoul(text, NULL, 10) << 10;

		largest = MAX(largest, bytes);
		free(text);
	}
	return largest;
}

/* No more than a quarter of the free memory is taken beyond the least size. */
static size_t far_bytes(void)
{
	size_t free_bytes = (size_t)sysconf(_SC_AVPHYS_PAGES) * (size_t)getpagesize();
	size_t wanted = FAR_CACHE_MULTIPLE * largest_cache_bytes();
	size_t bytes = FAR_BYTES_LEAST;

	while (bytes < wanted && 2 * bytes <= free_bytes / 4)
		bytes *= 2;
	return bytes;
}

static int fill_with_code(struct arena *arena, struct error *err)
{
	for (size_t offset = 0; offset < arena->bytes; offset += arena->bytes / CODE_PAGES) {
		char *function = arena->base + offset;

		memcpy(function, return_code, sizeof(return_code));
		__builtin___clear_cache(function, function + sizeof(return_code));
	}
	if (mprotect(arena->base, arena->bytes, PROT_READ | PROT_EXEC))
		return error_errno(err, "cannot make the workload's code executable");
	return 0;
}

static void arena_free(struct arena *arena)
{
	if (arena->base)
		munmap(arena->base, arena->bytes);
	*arena = (struct arena){ 0 };
}

static int arena_prepare(struct arena *arena, enum arena_kind kind, struct error *err)
{
	size_t page_bytes = (size_t)getpagesize();
	size_t bytes = NEAR_BYTES;
	char *base;

	if (kind != ARENA_NEAR)
		bytes = kind == ARENA_FAR ? far_bytes() : CODE_PAGES * page_bytes;
	base = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (base == MAP_FAILED)
		return error_errno(err, "cannot map %zu MiB for a workload", bytes >> 20);
	*arena = (struct arena){ base, bytes };
	/* Huge pages would hide TLB misses, and a child would make each later write fault. */
	madvise(base, bytes, MADV_NOHUGEPAGE);
	madvise(base, bytes, MADV_DONTFORK);
	for (size_t offset = 0; offset < bytes; offset += page_bytes)
		*(volatile char *)(base + offset) = 0;
	if (kind != ARENA_CODE || !fill_with_code(arena, err))
		return 0;
	arena_free(arena);
	return -1;
}

const struct load *load_prepare(const char *name, struct arenas *arenas, struct error *err)
{
	for (const struct load *load = loads; load < loads + ARRAY_SIZE(loads); load++) {
		struct arena *arena = &arenas->of[load->arena];

		if (strcmp(load->name, name))
			continue;
		if (load->arena != ARENA_NONE && !arena->base &&
		    arena_prepare(arena, load->arena, err))
			return NULL;
		return load;
	}
	error_set(err, "there is no workload \"%s\"", name);
	return NULL;
}

void load_run(const struct load *load, struct arenas *arenas, size_t multiple)
{
	load->run(&arenas->of[load->arena], load->operations * multiple);
}

void arenas_free(struct arenas *arenas)
{
	for (size_t i = 0; i < ARENA_KINDS; i++)
		arena_free(&arenas->of[i]);
}
