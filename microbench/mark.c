#include "microbench/mark.h"

#ifdef __x86_64__
#define LOAD "movzbl (%1), %0"
#else
#define LOAD "ldrb %w0, [%1]"
#endif

/* A plugin cannot read the guest's registers or memory, but it sees the address of a load. */
void mark(const char *text)
{
	static const _Alignas(256) char alphabet[256];
	unsigned int unused;

	do {
		__asm__ volatile(".pushsection " MARK_LOADS_SECTION
				 ", \"aw\"; .balign 8; .quad 9f; .popsection; 9: " LOAD
				 : "=r"(unused)
				 : "r"(alphabet + (unsigned char)*text));
	} while (*text++);
}
