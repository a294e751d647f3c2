/* Builds a file into the program. Use it in a file named assets.c, for files in assets/ beside it.
 */
#ifndef HARNESS_UTIL_EMBED_H
#define HARNESS_UTIL_EMBED_H

/* Defines "const char @name[]", NUL-terminated, and "@name_end" at that NUL. */
#define EMBED(name, path)                                                                   \
	__asm__(".pushsection .rodata\n"                                                    \
		".global " #name ", " #name "_end\n" #name ": .incbin \"" path "\"\n" #name \
		"_end: .byte 0\n"                                                           \
		".popsection")

#endif
