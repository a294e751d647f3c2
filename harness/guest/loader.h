/*
 * A boot loader for an uncompressed x86-64 kernel. QEMU boots a vmlinux only if it
 * has a PVH note, and a bzImage spends seconds unpacking itself and leaves the CPU
 * in another mode. With this, every form of a build starts alike, and at once.
 */
#ifndef HARNESS_GUEST_LOADER_H
#define HARNESS_GUEST_LOADER_H

#include "common/error.h"
#include "common/strbuf.h"

#define LOADER_MEMORY_MIB 512
/* QEMU must put the initramfs here, and the kernel's segments where they ask to be. */
#define LOADER_INITRAMFS_ADDRESS (384U << 20)

/* Appends a Multiboot image that enters the ELF file @kernel_path. */
int loader_make(const char *kernel_path, const char *cmdline, size_t initramfs_size,
		struct strbuf *out, struct error *err);

#endif
