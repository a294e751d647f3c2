/* A shared library whose one function runs EXTRA more instructions. */
#define TEXT(value) #value
#define NOPS(count) ".rept " TEXT(count) "; nop; .endr"
#ifndef EXTRA
#define EXTRA 0
#endif

int library_work(int value);

int library_work(int value)
{
	__asm__ volatile(NOPS(EXTRA));
	return value + 1;
}
