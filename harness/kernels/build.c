#include "harness/kernels/build.h"

#include "common/env.h"
#include "common/io.h"
#include "harness/kernels/cache.h"
#include "harness/kernels/git.h"
#include "harness/kernels/kbuild.h"
#include "harness/kernels/load.h"
#include "harness/util/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Stands in a folder for as long as its contents may be half written. */
#define BUSY_MARK ".busy"
/* Kbuild takes no path with one of these in it. */
#define UNSAFE_FOR_MAKE " \t\n:#$%&;'\"\\`()<>|*?"

struct build {
	const char *repo;
	struct commit commit;
	struct kbuild kbuild;
	char *home; /* the repository's folder in the cache: src/, index, out-HASH/ and logs/ */
	struct progress *progress;
};

/* Sets @was_busy if the last work in @dir was cut short. */
static int mark_busy(const char *dir, bool *was_busy, struct error *err)
{
	char *path = path_join(dir, BUSY_MARK);
	int result;

	*was_busy = file_exists(path);
	result = dir_make(dir, err) ? -1 : file_write(path, "", 0, err);
	free(path);
	return result;
}

static void mark_done(const char *dir)
{
	char *path = path_join(dir, BUSY_MARK);

	unlink(path);
	free(path);
}

static int check_out(const struct build *build, struct error *err)
{
	bool was_busy;

	progress_status(build->progress, "checking out %.12s", build->commit.id);
	if (mark_busy(build->home, &was_busy, err) ||
	    git_export(build->repo, build->commit.id, build->home, was_busy, err))
		return -1;
	mark_done(build->home);
	return 0;
}

static int compile(const struct build *build, const char *out, struct error *err)
{
	char *src = path_join(build->home, "src");
	char *logs = path_join(build->home, "logs");
	char *label = xstrndup(build->commit.id, GIT_SHORT_ID);
	char *log_path = xasprintf("%s/%s-%.8s.log", logs, label, build->kbuild.identity.hex);
	const struct kbuild_job job = { src, out, log_path, label, build->progress };
	bool was_busy = false;
	int result;

	progress_note(build->progress, "building %s%s", label,
		      dir_exists(out) ? "" : " (the first build takes minutes)");
	result = dir_make(logs, err) ? -1 : mark_busy(out, &was_busy, err);
	if (was_busy)
		kbuild_recover(out);
	if (!result)
		result = kbuild_run(&build->kbuild, &job, err);
	if (!result || err->kind == ERROR_BAD_KERNEL)
		mark_done(out);
	if (!result)
		unlink(log_path);
	free(log_path);
	free(label);
	free(logs);
	free(src);
	return result;
}

/* The next build overwrites the output folder, so what a kernel needs is copied out. */
static int keep_products(const struct build *build, const char *out, const char *entry,
			 struct error *err)
{
	const struct {
		const char *built;
		const char *kept;
		bool needed;
	} products[] = {
		{ load_boot_image(build->kbuild.arch), "image", true },
		{ "vmlinux", "vmlinux" },
		{ ".config", "config" },
	};
	int result = 0;

	for (size_t i = 0; i < ARRAY_SIZE(products) && !result; i++) {
		char *from = path_join(out, products[i].built);
		char *to = path_join(entry, products[i].kept);

		if (file_exists(from))
			result = file_copy(from, to, err);
		else if (products[i].needed)
			result = error_as(err, ERROR_BAD_KERNEL,
					  "the build of %.12s made no %s; is %s a Linux tree?",
					  build->commit.id, products[i].built, build->repo);
		free(from);
		free(to);
	}
	return result;
}

static int lock_home(const struct build *build, struct error *err)
{
	char *path = path_join(build->home, "lock");
	int fd = file_lock(path, false, err);

	if (fd < 0 && errno == EWOULDBLOCK) {
		progress_note(build->progress, "waiting for another build of %s", build->repo);
		fd = file_lock(path, true, err);
	}
	free(path);
	return fd;
}

static int find_home(struct build *build, struct error *err)
{
	char *common = git_ask(build->repo, ARGV("rev-parse", "--git-common-dir"), err);
	char *absolute = common ? path_absolute(build->repo, common) : NULL;
	char *real = absolute ? realpath(absolute, NULL) : NULL;

	if (absolute) {
		char *area = xasprintf("trees/%.16s", hash_text(real ? real : absolute).hex);

		build->home = dir_cache(area, err);
		free(area);
	}
	free(real);
	free(absolute);
	free(common);
	if (build->home && strpbrk(build->home, UNSAFE_FOR_MAKE))
		return error_set(
			err,
			"the kernel's Makefile cannot work in %s, whose path has a space or "
			"a special character; set XDG_CACHE_HOME to a plainer one",
			build->home);
	return build->home ? 0 : -1;
}

static int fill_build(const char *entry, void *context, struct error *err)
{
	struct build *build = context;
	int lock_fd = find_home(build, err) ? -1 : lock_home(build, err);
	int result = 0;
	char *out;

	if (lock_fd < 0)
		return -1;
	out = xasprintf("%s/out-%.16s", build->home, build->kbuild.identity.hex);
	if (check_out(build, err) || compile(build, out, err) ||
	    keep_products(build, out, entry, err))
		result = -1;
	free(out);
	close(lock_fd);
	return result;
}

static int fill_depth(const char *entry, void *context, struct error *err)
{
	const struct build *build = context;
	char *depth =
		git_ask(build->repo, ARGV("rev-list", "--count", build->commit.id, "--"), err);
	char *path = path_join(entry, "depth");
	int result = depth ? file_write(path, depth, strlen(depth), err) : -1;

	free(path);
	free(depth);
	return result;
}

static int describe_commit(struct dict *env, struct build *build, struct error *err)
{
	/* Counting Linux's commits takes seconds. A shallow clone counts differently. */
	char *key = xasprintf("%s-%.8s", build->commit.id, hash_text(build->repo).hex);
	char *entry = cache_get("commits", key, fill_depth, build, err);
	char *depth = entry ? io_read_setting("%s/depth", entry) : NULL;
	int result = entry ? 0 : -1;

	dict_set(env, ENV_GIT, build->repo);
	dict_set(env, ENV_COMMIT, build->commit.id);
	dict_set(env, ENV_COMMIT_SUBJECT, build->commit.subject);
	if (depth)
		dict_set(env, ENV_COMMIT_DEPTH, depth);
	free(depth);
	free(entry);
	free(key);
	return result;
}

static int load_entry(struct kernel *kernel, const struct kernel_spec *spec,
		      const struct build *build, const char *entry, struct error *err)
{
	char *image = path_join(entry, "image");
	int result = load_path(kernel, image, build->progress, err);

	free(kernel->vmlinux);
	kernel->vmlinux = cache_file(entry, "vmlinux");
	load_note_config(kernel, entry, "config");
	/* The short form has no room for these, and would find another kernel. */
	if (spec->kconfig || spec->make_args || build->kbuild.arch != ARCH_HOST)
		dict_set(&kernel->env, ENV_SOURCE, image);
	else
		dict_setf(&kernel->env, ENV_SOURCE, "git:%s@%.12s", build->repo, build->commit.id);
	free(image);
	return result;
}

int build_prepare(struct kernel *kernel, const struct kernel_spec *spec, enum arch arch,
		  struct progress *progress, struct error *err)
{
	struct build build = { .repo = spec->git, .progress = progress };
	char *entry = NULL;
	int result = -1;

	if (!git_find_commit(spec->git, spec->rev ? spec->rev : "HEAD", &build.commit, err) &&
	    !kbuild_open(&build.kbuild, arch, spec->kconfig, spec->make_args, err)) {
		char *key = xasprintf("%s-%.16s", build.commit.tree, build.kbuild.identity.hex);

		entry = cache_get("built", key, fill_build, &build, err);
		free(key);
	}
	if (entry && !load_entry(kernel, spec, &build, entry, err))
		result = describe_commit(&kernel->env, &build, err);
	free(entry);
	free(build.home);
	kbuild_free(&build.kbuild);
	git_commit_free(&build.commit);
	return result;
}
