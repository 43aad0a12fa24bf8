NEEDS += zlib:zlib1g-dev libzstd:libzstd-dev expat:libexpat1-dev libpng:libpng-dev
