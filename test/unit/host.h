/*
 * host.h
 *	  The filter library's host, outside the server.
 */
#ifndef BF_TEST_HOST_H
#define BF_TEST_HOST_H

/* Frees what the library has left behind, as a memory context would. */
extern void release_leftovers(void);

#endif /* BF_TEST_HOST_H */
