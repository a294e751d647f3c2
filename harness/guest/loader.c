/* Follows "64-bit Boot Protocol" and the zero page in the kernel's Documentation/arch/x86. */
#include "harness/guest/loader.h"

#include "harness/util/binary.h"

#include <stdlib.h>
#include <string.h>

#define BASE 0x100000
#define KERNEL_MAP 0xffffffff80000000
#define MULTIBOOT_MAGIC 0x1badb002U
#define MULTIBOOT_HAS_ADDRESSES 0x10000U
#define CODE_SELECTOR 0x10
#define PAGE_WRITABLE 0x03
#define PAGE_HUGE 0x80
#define E820_RAM 1
#define LOW_MEMORY_END 0x9fc00
/* The firmware keeps its ACPI tables at the top of memory. */
#define HIGH_MEMORY_END ((LOADER_MEMORY_MIB - 2U) << 20)

/* Offsets in the image. */
enum {
	CODE = 0x20,
	GDT_POINTER = 0x80,
	ENTRY_POINTER = 0x88,
	GDT = 0x90,
	ZERO_PAGE = 0x1000,
	CMDLINE = 0x2000,
	PML4 = 0x3000,
	PDPT = 0x4000,
	PAGE_DIRECTORY = 0x5000,
	IMAGE_SIZE = 0x6000,
};

/* Offsets in the zero page. */
enum {
	E820_ENTRIES = 0x1e8,
	BOOT_FLAG = 0x1fe,
	HEADER = 0x202,
	VERSION = 0x206,
	TYPE_OF_LOADER = 0x210,
	LOADFLAGS = 0x211,
	RAMDISK_IMAGE = 0x218,
	RAMDISK_SIZE = 0x21c,
	CMD_LINE_PTR = 0x228,
	KERNEL_ALIGNMENT = 0x230,
	E820_TABLE = 0x2d0,
	E820_ENTRY_SIZE = 20,
};

#define BYTES32(value) (value) & 0xff, (value) >> 8 & 0xff, (value) >> 16 & 0xff, (value) >> 24

/* From 32-bit protected mode to long mode. In bytes, since the host may be an arm64. */
/* clang-format off */
static const unsigned char code[] = {
	0x0f, 0x01, 0x15, BYTES32(BASE + GDT_POINTER),	/* lgdt GDT_POINTER */
	0xb8, BYTES32(0x20),				/* mov $PAE, %eax */
	0x0f, 0x22, 0xe0,				/* mov %eax, %cr4 */
	0xb8, BYTES32(BASE + PML4),			/* mov $PML4, %eax */
	0x0f, 0x22, 0xd8,				/* mov %eax, %cr3 */
	0xb9, BYTES32(0xc0000080),			/* mov $EFER, %ecx */
	0x0f, 0x32,					/* rdmsr */
	0x0d, BYTES32(0x100),				/* or $LME, %eax */
	0x0f, 0x30,					/* wrmsr */
	0xbe, BYTES32(BASE + ZERO_PAGE),		/* mov $ZERO_PAGE, %esi */
	0xb8, BYTES32(0x80000011),			/* mov $(PG | ET | PE), %eax */
	0x0f, 0x22, 0xc0,				/* mov %eax, %cr0 */
	0xff, 0x2d, BYTES32(BASE + ENTRY_POINTER),	/* ljmp *ENTRY_POINTER */
};
/* clang-format on */

static void put(unsigned char *at, size_t bytes, uint64_t value)
{
	for (size_t i = 0; i < bytes; i++)
		at[i] = (unsigned char)(value >> 8 * i);
}

static void put_entry_code(unsigned char *image, uint64_t entry)
{
	const uint32_t multiboot_header[] = {
		MULTIBOOT_MAGIC,
		MULTIBOOT_HAS_ADDRESSES,
		-(MULTIBOOT_MAGIC + MULTIBOOT_HAS_ADDRESSES),
		BASE, /* this header */
		BASE, /* the image */
		0, /* load all of it */
		0, /* no bss */
		BASE + CODE,
	};
	const uint64_t gdt[] = { 0, 0, 0x00af9b000000ffff, 0x00cf93000000ffff };

	memcpy(image, multiboot_header, sizeof(multiboot_header));
	memcpy(image + CODE, code, sizeof(code));
	memcpy(image + GDT, gdt, sizeof(gdt));
	put(image + GDT_POINTER, 2, sizeof(gdt) - 1);
	put(image + GDT_POINTER + 2, 4, BASE + GDT);
	put(image + ENTRY_POINTER, 4, entry >= KERNEL_MAP ? entry - KERNEL_MAP : entry);
	put(image + ENTRY_POINTER + 4, 2, CODE_SELECTOR);
}

/* Maps the first GiB to itself. */
static void put_page_tables(unsigned char *image)
{
	put(image + PML4, 8, (BASE + PDPT) | PAGE_WRITABLE);
	put(image + PDPT, 8, (BASE + PAGE_DIRECTORY) | PAGE_WRITABLE);
	for (uint64_t i = 0; i < 512; i++)
		put(image + PAGE_DIRECTORY + 8 * i, 8, i << 21 | PAGE_HUGE | PAGE_WRITABLE);
}

static void put_memory_range(unsigned char *page, uint64_t start, uint64_t end)
{
	unsigned char *entry = page + E820_TABLE + (size_t)page[E820_ENTRIES]++ * E820_ENTRY_SIZE;

	put(entry, 8, start);
	put(entry + 8, 8, end - start);
	put(entry + 16, 4, E820_RAM);
}

static void put_zero_page(unsigned char *page, size_t initramfs_size)
{
	put(page + BOOT_FLAG, 2, 0xaa55);
	put(page + HEADER, 4, 0x53726448); /* "HdrS" */
	put(page + VERSION, 2, 0x20c);
	put(page + TYPE_OF_LOADER, 1, 0xff); /* one without an assigned number */
	put(page + LOADFLAGS, 1, 1); /* LOADED_HIGH */
	put(page + RAMDISK_IMAGE, 4, LOADER_INITRAMFS_ADDRESS);
	put(page + RAMDISK_SIZE, 4, initramfs_size);
	put(page + CMD_LINE_PTR, 4, BASE + CMDLINE);
	put(page + KERNEL_ALIGNMENT, 4, 2 << 20);
	put_memory_range(page, 0, LOW_MEMORY_END);
	put_memory_range(page, BASE, HIGH_MEMORY_END);
}

int loader_make(const char *kernel_path, const char *cmdline, size_t initramfs_size,
		struct strbuf *out, struct error *err)
{
	struct binary kernel;
	int result = binary_open(&kernel, kernel_path, err);
	unsigned char *image;

	binary_close(&kernel);
	if (result)
		return -1;
	image = xcalloc(IMAGE_SIZE, 1);
	put_entry_code(image, kernel.header.e_entry);
	put_page_tables(image);
	put_zero_page(image + ZERO_PAGE, initramfs_size);
	memcpy(image + CMDLINE, cmdline, strnlen(cmdline, PML4 - CMDLINE - 1));
	strbuf_add(out, image, IMAGE_SIZE);
	free(image);
	return 0;
}
