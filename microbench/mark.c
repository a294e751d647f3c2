#include "microbench/mark.h"

#ifdef __x86_64__
#define REGISTER "r8"
/* movzbl (%r8), %r8d, with a needless bit in its prefix */
#define LOAD ".byte 0x47, 0x0f, 0xb6, 0x00"
#else
#define REGISTER "x17"
#define LOAD "ldtrb w17, [x17]"
#endif

/* A plugin cannot read the guest's registers or memory, but it sees the address of a load. */
void mark(const char *text)
{
	static const _Alignas(256) char alphabet[256];

	do {
		register const char *letter __asm__(REGISTER) = alphabet + (unsigned char)*text;

		__asm__ volatile(LOAD : "+r"(letter));
	} while (*text++);
}
