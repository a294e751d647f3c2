# The harness links what each benchmark says about itself (common/benches.h), and none of its code:
# with BENCH_INFO_ONLY nothing refers to the callbacks, so the optimiser leaves them out.
BENCH_INFOS := $(call objects,info,$(wildcard microbench/benches/*.c))
$(eval $(call compile_rules,info,$(CC) $(CPPFLAGS) $(CFLAGS) -O2 -DBENCH_INFO_ONLY))

$(O)/perfcost $(O)/perfcost-san: $(BENCH_INFOS)
$(patsubst tests/unit/%.c,$(O)/tests/%,$(wildcard tests/unit/*.c)): $(BENCH_INFOS)
