NEEDS += libcbor:libcbor-dev
