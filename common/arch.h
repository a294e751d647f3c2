/* The architectures that perfcost measures. */
#ifndef COMMON_ARCH_H
#define COMMON_ARCH_H

enum arch {
	ARCH_X86_64,
	ARCH_ARM64,
};

#if defined(__x86_64__)
#define ARCH_HOST ARCH_X86_64
#elif defined(__aarch64__)
#define ARCH_HOST ARCH_ARM64
#else
#error "perfcost runs on x86-64 and arm64"
#endif

static inline const char *arch_name(enum arch arch)
{
	return arch == ARCH_ARM64 ? "arm64" : "x86_64";
}

#endif
