#include "harness/guest/qemu.h"

#include "common/env.h"
#include "harness/guest/initramfs.h"
#include "harness/guest/loader.h"
#include "harness/util/file.h"
#include "harness/util/hash.h"
#include "harness/util/proc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The kernel's COMMAND_LINE_SIZE on both architectures, less the NUL. */
#define CMDLINE_MAX 2047
#define VERSION_TIMEOUT_SECONDS 60

/* Names in QEMU's folder. A path of the user's would need QEMU's quoting. */
#define KERNEL_FILE "kernel"
#define INITRAMFS_FILE "initramfs"
#define LOADER_FILE "loader"

static const char common_options[] =
	"-nodefaults -no-user-config -nic none -display none -no-reboot "
	"-name perfcost,debug-threads=on -serial stdio";

/* The time stamps tell console.c where a kernel message starts. */
static const char common_kernel_args[] = "panic=-1 printk.time=1 loglevel=7 nokaslr nowatchdog";

static const struct {
	const char *program;
	const char *package;
	const char *kernel_args;
} systems[] = {
	[ARCH_X86_64] = { "qemu-system-x86_64", "qemu-system-x86",
			  "console=ttyS0 earlyprintk=serial reboot=t" },
	[ARCH_ARM64] = { "qemu-system-aarch64", "qemu-system-arm", "console=ttyAMA0 earlycon" },
};

const char *qemu_program(enum arch arch)
{
	return systems[arch].program;
}

const char *qemu_package(enum arch arch)
{
	return systems[arch].package;
}

static char *recipe_cmdline(const struct qemu_model *model, enum arch arch, const char *append)
{
	return xasprintf("%s %s %s%s%s", systems[arch].kernel_args, common_kernel_args,
			 model->kernel_args, append ? " " : "", append ? append : "");
}

/* Gives "7.2": a CPU model gains features between releases, but not in a stable update. */
static const char *qemu_release(enum arch arch, struct error *err)
{
	static char known[ARRAY_SIZE(systems)][16];
	const struct proc_spec spec = { .argv = ARGV(qemu_program(arch), "-version"),
					.package = qemu_package(arch) };
	struct proc_io io = { .timeout_seconds = VERSION_TIMEOUT_SECONDS };
	char major[8];
	char minor[8];

	if (!*known[arch] && !proc_run(&spec, &io, err)) {
		if (sscanf(strbuf_text(&io.out), "QEMU emulator version %7[0-9].%7[0-9]", major,
			   minor) == 2)
			snprintf(known[arch], sizeof(known[arch]), "%s.%s", major, minor);
		else
			error_set(err, "\"%s -version\" printed no QEMU version; reinstall %s",
				  qemu_program(arch), qemu_package(arch));
	}
	proc_io_free(&io);
	return *known[arch] ? known[arch] : NULL;
}

int qemu_describe(const struct qemu_model *model, enum arch arch, struct dict *env,
		  struct error *err)
{
	const char *release = qemu_release(arch, err);
	char *cmdline;

	if (!release)
		return -1;
	/* ENV_CMDLINE has the arguments in full. */
	cmdline = recipe_cmdline(model, arch, NULL);
	dict_setf(env, ENV_RECIPE, "QEMU %s %s; kernel arguments %.8s", release, model->options,
		  hash_text(cmdline).hex);
	free(cmdline);
	return 0;
}

static int write_boot_file(const char *dir, const char *name, const struct strbuf *content,
			   struct error *err)
{
	char *path = path_join(dir, name);
	int result = file_write(path, content->data, content->length, err);

	free(path);
	return result;
}

static int link_kernel(const char *dir, const char *kernel_path, struct error *err)
{
	char *target = path_absolute(NULL, kernel_path);
	char *path = path_join(dir, KERNEL_FILE);
	int result = symlink(target, path) ? error_errno(err, "cannot create %s", path) : 0;

	free(target);
	free(path);
	return result;
}

static int boot_x86(const struct kernel *kernel, const char *cmdline, size_t initramfs_size,
		    const char *dir, struct strvec *argv, struct error *err)
{
	struct strbuf loader = { 0 };
	int result = loader_make(kernel->unpacked, cmdline, initramfs_size, &loader, err);

	if (!result)
		result = write_boot_file(dir, LOADER_FILE, &loader, err);
	strbuf_free(&loader);
	strvec_pushl(argv, "-bios", "qboot.rom", "-kernel", LOADER_FILE, "-device",
		     "loader,file=" KERNEL_FILE, "-device", NULL);
	strvec_pushf(argv, "loader,file=" INITRAMFS_FILE ",force-raw=on,addr=%#x",
		     LOADER_INITRAMFS_ADDRESS);
	return result;
}

static int add_boot_files(const struct visit *visit, const char *cmdline, const char *dir,
			  struct strvec *argv, struct error *err)
{
	const struct kernel *kernel = visit->kernel;
	struct strbuf initramfs = { 0 };
	int result = 0;

	if (initramfs_make(kernel->arch, visit->plan, &initramfs, err) ||
	    write_boot_file(dir, INITRAMFS_FILE, &initramfs, err) ||
	    link_kernel(dir, kernel->unpacked, err))
		result = -1;
	else if (kernel->arch == ARCH_X86_64)
		result = boot_x86(kernel, cmdline, initramfs.length, dir, argv, err);
	else
		strvec_pushl(argv, "-kernel", KERNEL_FILE, "-initrd", INITRAMFS_FILE, "-append",
			     cmdline, NULL);
	strbuf_free(&initramfs);
	return result;
}

int qemu_prepare(const struct qemu_model *model, const struct visit *visit, const char *dir,
		 struct strvec *argv, struct error *err)
{
	char *cmdline = recipe_cmdline(model, visit->kernel->arch, visit->append);
	size_t length = strlen(cmdline);
	int result;

	strvec_push(argv, qemu_program(visit->kernel->arch));
	strvec_split(argv, common_options, " ");
	strvec_split(argv, model->options, " ");
	strvec_push(argv, "-m");
	strvec_pushf(argv, "%d", LOADER_MEMORY_MIB);
	if (length > CMDLINE_MAX)
		result = error_set(
			err,
			"the kernel command line is %zu bytes over the kernel's limit of %d; append less",
			length - CMDLINE_MAX, CMDLINE_MAX);
	else
		result = add_boot_files(visit, cmdline, dir, argv, err);
	free(cmdline);
	return result;
}
