/*
 * join_coder.h
 *	  Chooses how a join's key is coded.
 */
#ifndef BF_JOIN_CODER_H
#define BF_JOIN_CODER_H

#include "scan/coder.h"

typedef enum JoinSide
{
	PROBE_SIDE,
	BUILD_SIDE
} JoinSide;

/* For one side of a hash join's operator. */
extern Coder bf_join_coder(Oid opno, Oid collation, JoinSide side);

#endif /* BF_JOIN_CODER_H */
