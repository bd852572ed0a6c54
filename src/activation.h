/*
 * activation.h
 *	  Turns automatic filters on only where someone has asked for them.
 */
#ifndef BF_ACTIVATION_H
#define BF_ACTIVATION_H

#define BF_JOIN_FILTERS_SETTING "bloomfilter.enable_join_filters"

/* For _PG_init(): is this a preload or a LOAD, and not a use of the types? */
extern bool bf_is_loaded_on_purpose(void);

/* For _PG_init(), once the settings are defined. */
extern void bf_install_activation(void);

#endif /* BF_ACTIVATION_H */
