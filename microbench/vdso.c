#include "microbench/vdso.h"

#include <elf.h>
#include <string.h>
#include <sys/auxv.h>

#ifdef __aarch64__
#define SYMBOL "__kernel_clock_gettime"
#else
#define SYMBOL "__vdso_clock_gettime"
#endif

int (*vdso_clock_gettime)(clockid_t clock, struct timespec *now) = clock_gettime;

/* The kernel maps the vDSO whole, section headers included. */
static uintptr_t find_symbol(uintptr_t base, const char *name)
{
	const Elf64_Ehdr *header = (const Elf64_Ehdr *)base;
	const Elf64_Shdr *sections = (const Elf64_Shdr *)(base + header->e_shoff);

	for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
		const Elf64_Sym *symbols = (const Elf64_Sym *)(base + table->sh_offset);
		const char *names;

		if (table->sh_type != SHT_DYNSYM)
			continue;
		names = (const char *)(base + sections[table->sh_link].sh_offset);
		for (size_t i = 0; i < table->sh_size / sizeof(*symbols); i++) {
			const Elf64_Sym *symbol = &symbols[i];
			const Elf64_Shdr *home;

			if (symbol->st_shndx >= header->e_shnum ||
			    strcmp(names + symbol->st_name, name))
				continue;
			home = &sections[symbol->st_shndx];
			return base + home->sh_offset + (symbol->st_value - home->sh_addr);
		}
	}
	return 0;
}

bool vdso_find(void)
{
	uintptr_t base = getauxval(AT_SYSINFO_EHDR);
	uintptr_t address = base ? find_symbol(base, SYMBOL) : 0;

	if (address)
		vdso_clock_gettime = (int (*)(clockid_t, struct timespec *))address;
	return address;
}
