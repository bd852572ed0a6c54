/*
 * link.h
 *	  Connects each BloomScan to the joins above it.
 */
#ifndef BF_LINK_H
#define BF_LINK_H

/* Counted so that plans without filters are not even walked. */
extern uint64 bf_nbuilds_created;

#endif /* BF_LINK_H */
