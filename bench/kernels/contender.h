/*
 * contender.h
 *	  What the timing loops need of a filter.
 *
 * Each contender has a file of its own because their headers clash.  It keeps
 * one filter at a time, and is given up to BF_BATCH keys at a time.
 */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

/* A contender takes either the first two or the last two. */
typedef struct Wanted
{
	int64 keys;
	double rate;
	int64 bits;
	int hashes;
} Wanted;

typedef struct Contender
{
	const char *name;

	/* Replaces the filter, touches all its pages, and returns its bytes. */
	int64 (*create)(const Wanted *wanted);
	void (*add)(const int64 *keys, int count);

	/* Returns how many of the keys may be present. */
	int (*probe)(const int64 *keys, int count);
} Contender;

extern const Contender bloomfilter_contender;
extern const Contender libbloom_contender;
extern const Contender server_contender;

#endif
