/*
 * join_coder.h
 *	  Chooses how a join's key is coded.
 */
#ifndef BF_JOIN_CODER_H
#define BF_JOIN_CODER_H

#include "nodes/plannodes.h"

#include "scan/coder.h"

typedef enum JoinSide
{
	PROBE_SIDE,
	BUILD_SIDE
} JoinSide;

/* For one side of one of the join's hash keys, which count from 0. */
extern Coder bf_join_coder(const HashJoin *join, int key, JoinSide side);

#endif /* BF_JOIN_CODER_H */
