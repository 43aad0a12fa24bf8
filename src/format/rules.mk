NEEDS += zlib:zlib1g-dev libzstd:libzstd-dev expat:libexpat1-dev libpng:libpng-dev libzip:libzip-dev
# It has no file for pkg-config.
NEEDS += deb/libunistring-dev:libunistring-dev
LIBS += -lunistring
