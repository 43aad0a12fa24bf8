/* Packed rays and stored records are little-endian, and are read and written in place. */
#ifndef SUPPORT_LITTLE_ENDIAN_H
#define SUPPORT_LITTLE_ENDIAN_H

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the daemon needs a little-endian host");

#endif
