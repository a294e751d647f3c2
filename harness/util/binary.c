#include "harness/util/binary.h"

#include "common/text.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool holds(const struct binary *binary, uint64_t offset, uint64_t size)
{
	return offset <= binary->size && size <= binary->size - offset;
}

/* Copies, since nothing in a damaged file need be aligned. */
static bool read_entry(const struct binary *binary, uint64_t table, size_t index, void *entry,
		       size_t size)
{
	if (!holds(binary, table, (index + 1) * size))
		return false;
	memcpy(entry, binary->data + table + index * size, size);
	return true;
}

static bool read_section(const struct binary *binary, size_t index, Elf64_Shdr *section)
{
	return index < binary->header.e_shnum &&
	       read_entry(binary, binary->header.e_shoff, index, section, sizeof(*section));
}

static const char *read_string(const struct binary *binary, size_t section, size_t offset)
{
	Elf64_Shdr strings;
	const char *text;

	if (!read_section(binary, section, &strings) ||
	    !holds(binary, strings.sh_offset, strings.sh_size) || offset >= strings.sh_size)
		return NULL;
	text = (const char *)binary->data + strings.sh_offset + offset;
	return memchr(text, '\0', strings.sh_size - offset) ? text : NULL;
}

int binary_open(struct binary *binary, const char *path, struct error *err)
{
	const unsigned char *ident = binary->header.e_ident;
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	void *data = MAP_FAILED;
	struct stat st;

	*binary = (struct binary){ 0 };
	if (fd < 0)
		return error_errno(err, "cannot open %s", path);
	if (!fstat(fd, &st))
		data = mmap(NULL, (size_t)st.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (data == MAP_FAILED)
		return error_errno(err, "cannot read %s", path);
	binary->data = data;
	binary->size = (size_t)st.st_size;
	if (!read_entry(binary, 0, 0, &binary->header, sizeof(binary->header)) ||
	    memcmp(ident, ELFMAG, SELFMAG) != 0 || ident[EI_CLASS] != ELFCLASS64 ||
	    ident[EI_DATA] != ELFDATA2LSB)
		return error_set(err, "%s is not a 64-bit little-endian ELF file", path);
	return 0;
}

void binary_close(struct binary *binary)
{
	if (binary->data)
		munmap((void *)binary->data, binary->size);
	binary->data = NULL;
}

size_t binary_loaded_size(const struct binary *binary)
{
	size_t size = sizeof(binary->header);
	Elf64_Phdr segment;

	for (size_t i = 0; i < binary->header.e_phnum; i++) {
		if (!read_entry(binary, binary->header.e_phoff, i, &segment, sizeof(segment)) ||
		    !holds(binary, segment.p_offset, segment.p_filesz))
			return binary->size;
		size = MAX(size, segment.p_offset + segment.p_filesz);
	}
	return size;
}

const void *binary_section(const struct binary *binary, const char *name, size_t *size)
{
	Elf64_Shdr section;

	for (size_t i = 0; read_section(binary, i, &section); i++) {
		const char *found = read_string(binary, binary->header.e_shstrndx, section.sh_name);

		if (text_equal(found, name) && holds(binary, section.sh_offset, section.sh_size)) {
			*size = section.sh_size;
			return binary->data + section.sh_offset;
		}
	}
	*size = 0;
	return NULL;
}

static bool find_symbol_table(const struct binary *binary, Elf64_Shdr *table)
{
	for (size_t i = 0; read_section(binary, i, table); i++) {
		if (table->sh_type == SHT_SYMTAB)
			return true;
	}
	return false;
}

void binary_each_code_symbol(const struct binary *binary,
			     void (*found)(void *context, uint64_t address, const char *name),
			     void *context)
{
	Elf64_Shdr table;

	if (!find_symbol_table(binary, &table))
		return;
	for (size_t i = 0; i < table.sh_size / sizeof(Elf64_Sym); i++) {
		Elf64_Shdr section;
		Elf64_Sym symbol;
		const char *name;

		if (!read_entry(binary, table.sh_offset, i, &symbol, sizeof(symbol)))
			return;
		if (!read_section(binary, symbol.st_shndx, &section) ||
		    !(section.sh_flags & SHF_EXECINSTR))
			continue;
		name = read_string(binary, table.sh_link, symbol.st_name);
		/* arm64 marks runs of code and data with symbols named $x and $d. */
		if (name && *name && *name != '$')
			found(context, symbol.st_value, name);
	}
}
