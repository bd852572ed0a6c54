/*
 * settings.h
 *	  The settings' values; module.c defines them.
 */
#ifndef BF_SETTINGS_H
#define BF_SETTINGS_H

extern bool bf_enable_join_filters;
extern bool bf_enable_batch_scan;
extern int bf_min_probe_rows;

#endif /* BF_SETTINGS_H */
