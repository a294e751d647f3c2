# shellcheck shell=bash
# Results that have been through other programs, or have been damaged.

plain() {
	printf '%s\n' case,unit,round,status,median,note 'empty,ticks,1,ok,7.5,"a, b"' \
		syscall,ticks,1,ok,1434, read/hw/1/group,ticks,1,skipped,,why
}

figures() {
	perfcost export --format bmf "$1" | jq -c 'map_values(.ticks.value)'
}

# reads_the_same FILTER...
reads_the_same() {
	plain | "$@" >variant.csv
	same "$(figures variant.csv)" '{"empty":7.5,"syscall":1434}'
}

# refused LINE CAUSE FILTER...
refused() {
	plain | "${@:3}" >bad.csv
	expect 2 perfcost compare bad.csv bad.csv
	has err "bad.csv:$1: .*$2"
}

test_encodings_and_line_ends_read_the_same() {
	reads_the_same sed '1s/^/\xef\xbb\xbf/'
	reads_the_same sed 's/$/\r/'
	reads_the_same tr '\n' '\r'
	reads_the_same iconv -t UTF-16
	reads_the_same sh -c "printf '\\376\\377'; iconv -t UTF-16BE"
	refused 1 'UTF-16 without a byte order mark' iconv -t UTF-16BE
	reads_the_same head -c -1
}

test_spreadsheet_layouts_read_the_same() {
	reads_the_same sed 's/,/;/g; s/7\.5/7,5/'
	reads_the_same sed 's/7\.5/"7,5"/'
	reads_the_same tr , '\t'
	reads_the_same sed '1s/.*/\U&/; 1s/,/ , /g'
	reads_the_same sed -E 's/^([^,]*),([^,]*),(.*)/\2,extra,\1,\3/'
	reads_the_same sed '1i My "best" results, at last\n,,,'
	reads_the_same sed 'a \\n,,,,,'
	reads_the_same sed 's/,$//; s/1434/1.434E+03/'
}

test_bad_figures_are_named() {
	refused 3 'median is "NaN"' sed s/1434/NaN/
	refused 3 'not a finite number' sed s/1434/1e999/
	refused 3 'cannot be negative' sed s/1434/-5/
	refused 3 'median is empty' sed s/1434//
	refused 3 ambiguous sed 's/1434/"1,434"/'
	refused 3 ambiguous sed 's/,/;/g; s/7\.5/7,5/; s/1434/1.434/'
	refused 3 ambiguous sed 's/,/;/g; s/7\.5/7/; s/1434/1,434/'
	refused 3 '7 fields and the header 6' sed s/1434/1434,5/
	refused 3 'status is "fine"' sed 3s/ok/fine/
}

test_bad_structure_is_named() {
	refused 4 'duplicate of line 3' sed 3p
	refused 4 'in ns here and in ticks' sed '3{p; s/ticks,1/ns,2/}'
	refused 1 'no "median" column' sed 1s/median/mean/
	refused 1 'two columns are named "median"' sed 1s/round/median/
	refused 3 'median is "NaN"' sed 's/1434/NaN/; s/$/\r/'
	refused 3 'median is "NaN"' sed -z 's/1434/NaN/; s/\n/\r/g'
	refused 1 'limit of 1024 columns' sed "1s/$/,$(seq -s, 1100)/"
	refused 1 'within the limit of 20 lines' sed "1i $(seq -s '\n' 20)"
	refused 1 'no rows' sed 1q
	refused 1 empty sed d
	refused 3 truncated sed '3s/,ok.*//'
	refused 2 'quote is never closed' sed 's/b"/b/'
	refused 3 'NUL byte' sed '3s/^/\x00/'
	printf 'case,unit,median\nempty,ticks,14' >cut.csv
	expect 2 perfcost compare cut.csv cut.csv
	has err 'cut.csv:2: .*no line end'
}

test_a_run_of_format_1_opens_and_a_newer_one_is_named() {
	cp -r "$ROOT/tests/data/format-1" store
	same "$(figures store/sample)" \
		'{"empty":73,"enable/sw/1/group":5684,"read/sw/4/group/times":3442,"syscall":1629}'
	expect 0 perfcost compare --results store --format json sample sample
	same "$(jq -r .new.env.target out)" native
	sed -i 's/^format,1/format,2/' store/sample/*/env.csv
	expect 2 perfcost compare --results store sample sample
	has err 'env.csv:2: .*format 2, newer .*upgrade perfcost'
}

test_rows_may_be_removed_on_purpose_but_not_cut_off() {
	cp -r "$ROOT/tests/data/format-1" store
	sed -i /,empty,/d store/sample/*/results.csv
	expect 0 perfcost compare store/sample store/sample
	sed -i '$d' store/sample/*/results.csv
	expect 2 perfcost compare store/sample store/sample
	has err 'results.csv:7: the file is truncated'
}

# past_limit CAUSE: big.csv is refused in 200 MB, which the sanitizers would not start in
past_limit() {
	(
		ulimit -v 200000
		expect 2 "$BUILD/perfcost" compare big.csv big.csv
	)
	has err "$1"
}

test_input_past_a_limit_is_refused_in_little_memory() {
	truncate -s 5G big.csv
	past_limit 'larger than the limit'
	{ plain && head -c 2M /dev/zero | tr '\0' x; } >big.csv
	past_limit ':5: the line is longer'
	{ plain && head -c 300K /dev/zero | tr '\0' x; } >big.csv
	past_limit ':5: a field is longer'
	{ plain && echo '"' && seq 1000000; } >big.csv
	past_limit ':5: a quoted field runs past'
	{ plain && seq -s, 2000; } >big.csv
	past_limit ':5: .*limit of 1024 columns'
	{ plain && seq -f 'c%.0f,ns,1,ok,1,' 200000; } >big.csv
	past_limit 'limit of 200000 rows'
}
